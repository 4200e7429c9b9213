"""What holds of every sampler."""

import math
from dataclasses import replace

import numpy as np
import pytest

import netogeny as ng
from netogeny.core.primitives.draws import exponential, stream_key, uniform

SPECS = """ba:n=N,m=1 ba:n=N,m=1.5,power=2 ba:n=N,m=2,offset=-1.5 price:n=N,m=1.5 model-a:n=N,m=2
model-b:n=N,m=2 fitness:n=N,m=2 holme-kim:n=N,m=2,p=0.5 duplication:n=N,p=0.7 er:n=N,p=0.5
er:n=N,edges=2 er:n=N,c=0 ws:n=N,k=2,p=0.5 geometric:n=N,c=1 hyperbolic:n=N,m=2,beta=1
hyperbolic:n=N,m=1,beta=0.5,temperature=0.5 chung-lu:n=N,c=2,alpha=2.1 configuration:n=N,c=1
configuration:n=N,c=1,method=stubs sbm:n=N,blocks=2,p_in=1,p_out=0.1
dcsbm:n=N,blocks=2,c=2,mixing=0.3,exponent=2.5"""


@pytest.mark.parametrize("spec", SPECS.split())
def test_a_sample_passes_the_checks_that_it_skips(spec):
    for n in (3, 4, 70, 700):
        graph = ng.parse_model(spec.replace("N", str(n))).sample(rng=n)
        checked = replace(graph)
        assert (type(graph.n_nodes), graph.n_nodes) == (int, n)
        assert (graph.edges.dtype, graph.edges.shape) == (np.int32, checked.edges.shape)
        for array in (graph.edges, graph.births, *graph.node_attributes.values()):
            assert array is None or (array.flags.c_contiguous and not array.flags.writeable)


def test_an_exponential_draw_is_a_logarithm_to_double_precision():
    key = np.uint64(1)
    logs = [-math.log(1 - uniform(key, i)) for i in range(5000)]
    assert [exponential(key, i) for i in range(5000)] == pytest.approx(logs, rel=1e-15, abs=0)


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_a_key_has_64_bits_from_any_generator(bits):
    assert stream_key(np.random.Generator(bits(1))) > 2**32
