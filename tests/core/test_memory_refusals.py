"""Jobs ask for the memory that they need before they start, and for not much more."""

from functools import partial

import pytest

import netogeny as ng
from netogeny.core import limits


@pytest.fixture(autouse=True)
def small_container(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 150_000_000)


@pytest.mark.parametrize(
    "function",
    [
        *(ng.attachment_kernel, ng.forecast, ng.disambiguate, ng.draw),
        partial(ng.navigate, pairs=10**6, samples=10),
    ],
)
def test_a_large_job_is_refused(function):
    with pytest.raises(ng.TooLargeError, match="GB is free"):
        function(ng.UniformAttachment(10**5, 8).sample(rng=1))


def test_a_small_history_is_fitted():
    assert ng.attachment_kernel(ng.BarabasiAlbert(700, 2).sample(rng=1)).choices > 1000
