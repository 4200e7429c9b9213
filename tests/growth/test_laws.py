import numpy as np
import polars as pl
import pytest

import netogeny as ng
from netogeny.growth.laws import growth_laws


def test_exact_laws_are_read_off_exactly():
    n = np.geomspace(10, 10_000, 200)
    curves = {"edges": n**1.3, "average_clustering": n**-0.75, "mean_distance": 2 + 0.4 * np.log(n)}
    cohorts = pl.DataFrame({"rank": n, "nodes": np.diff(n, prepend=0), "degree": n**-0.5})
    laws = growth_laws(
        [pl.DataFrame({"nodes": n, **curves})], [cohorts.with_columns(mean_field=np.nan)], None
    )
    assert laws["law"].to_list() == ["clustering", "distance", "densification", "degree by age"]
    for column in ("estimate", "low", "high"):
        assert laws[column].to_list() == pytest.approx([-0.75, 0.4, 1.3, 0.5])


@pytest.mark.parametrize(("spec", "slope"), [("ba:n=1000,m=1", 1), ("model-a:n=1000,m=1", 2)])
def test_trees_follow_their_theory(spec, slope):
    laws = ng.evolve(spec, "mean_distance", replicates=20, points=30, rng=1).laws
    assert laws.filter(law="distance")["theory"].item() == slope
    assert laws["estimate"].to_list() == pytest.approx(laws["theory"].to_list(), rel=0.1)


def test_the_interval_of_a_single_run_holds_the_mean_of_many():
    def distance_law(**options):
        found = ng.evolve("ba:n=500,m=1", "mean_distance", points=40, **options)
        return found.laws.filter(law="distance").row(0, named=True)

    mean = distance_law(replicates=60, rng=0)["estimate"]
    runs = [distance_law(rng=seed) for seed in range(1, 41)]
    assert np.mean([run["low"] < mean < run["high"] for run in runs]) >= 0.8


def test_a_network_that_gains_no_nodes_has_no_growth_laws():
    assert ng.evolve("model-b:n=100,m=2", rng=1).laws.is_empty()
