import math
from itertools import product

import numpy as np
import pytest
from laws import assert_follows

import netogeny as ng
from netogeny.core.primitives.draws import stream_key
from netogeny.models.blocks.latent import _sweep, plausible_blocks, plausible_weights


def test_samples_from_plausible_weights_have_the_degrees_of_the_data():
    graph = ng.ChungLu(n=6000, c=5, alpha=2.1).sample(rng=1)

    def summary(graph):
        return graph.n_edges, np.count_nonzero(graph.degrees == 0), graph.degrees.max()

    again = ng.ChungLu(plausible_weights(graph)).sample(rng=2)
    assert summary(again) == pytest.approx(summary(graph), rel=0.08)
    assert summary(ng.ChungLu.fit(graph).sample(rng=2)) != pytest.approx(summary(graph), rel=0.08)


@pytest.mark.parametrize("blocks", [2, 8])
def test_plausible_blocks_are_as_many_and_as_mixed_as_the_planted_ones(blocks):
    model = ng.DegreeCorrectedBlockModel(2000, blocks=blocks, c=9, mixing=0.2, exponent=3)
    graph = model.sample(rng=1)
    found = plausible_blocks(graph, True, np.random.default_rng(1))
    assert np.count_nonzero(np.bincount(found) > 20) == blocks
    assert np.not_equal(*found[graph.edges].T).mean() == pytest.approx(0.2, abs=0.015)


def test_sweeps_keep_the_posterior():
    graph, rng = (
        ng.Graph.from_edges([(0, 1), (1, 2), (2, 0), (2, 3)], n=6),
        np.random.default_rng(1),
    )
    # The last two nodes are too heavy to share a block, so neither block can empty.
    weight, pull, crowding = np.array([0.1, 0.2, 0.3, 0.15, 9, 9]), 0.8, 3.0

    def odds(block):
        block = np.array(block)
        held, sizes = np.bincount(block, weight, 2), np.bincount(block, minlength=2)
        inside = np.equal(*block[graph.edges].T).sum()
        prior = math.prod(math.gamma(size) for size in sizes)
        return prior * math.exp(pull * inside - crowding * (held @ held) / 2)

    states = [(*block, 0, 1) for block in product((0, 1), repeat=4)]
    law = np.array([odds(block) for block in states])
    law /= law.sum()
    draws = []
    for start in rng.choice(states, 6000, p=law):
        block = start.astype(np.int32)
        state = block, np.bincount(block), np.bincount(block, weight)
        _sweep(*graph.adjacency, weight, pull, crowding, *state, stream_key(rng))
        draws.append(tuple(block.tolist()))
    assert_follows(dict(zip(states, law, strict=True)), draws)
