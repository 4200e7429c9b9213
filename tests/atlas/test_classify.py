import math
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import netogeny as ng
from netogeny.atlas import traits as module
from netogeny.atlas.collection import as_atlas
from netogeny.atlas.traits import TRAITS, main_component, traits
from netogeny.measures.twins import twin_classes
from netogeny.structure.sides import two_sides


@pytest.mark.parametrize(
    "graph",
    [nx.hypercube_graph(9), nx.ring_of_cliques(60, 6), nx.complete_graph(40), nx.star_graph(300)],
    ids=["hypercube", "ring of cliques", "clique", "star"],
)
def test_a_graph_from_a_textbook_is_unlike_any_real_network(graph):
    found = ng.classify(graph)
    assert found.kinds == () and found.finding.startswith("It is unlike any")
    assert found.places(ng.measure(graph)) == {}


def test_streets_that_are_in_no_atlas_resemble_roads():
    grid = nx.grid_2d_graph(40, 40)
    rng = np.random.default_rng(1)
    grid.add_edges_from(
        ((x, y), (x + 1, y + 1)) for x, y in rng.integers(39, size=(60, 2)).tolist()
    )
    grid.remove_edges_from([edge for edge in grid.edges if rng.random() < 0.3])
    found = ng.classify(grid)
    assert found.kinds[0] == "road, rail or pipe" and found.table["chance"].sum() == pytest.approx(
        1
    )
    assert found.places(ng.measure(grid))["max_core"][1] == 9


def test_the_shipped_atlas_has_the_traits_that_the_code_takes_today(data):
    found = ng.classify(data / "networks" / "out.opsahl-powergrid", rng=5)
    assert found.finding.startswith("It is in the atlas, as the western US power grid, of the kind")
    assert found.kinds[0] == "road, rail or pipe" and "western" not in found.nearest["name"][0]
    assert (as_atlas(None).table["credit"].str.len_chars() > 5).all()


def test_squares_twins_and_odd_cycles_match_their_definitions():
    theirs = nx.karate_club_graph()
    graph, rng = main_component(ng.as_graph(theirs)), np.random.default_rng(1)
    shares = [
        [(a != v and b != u and a != b, b in theirs[a]) for a in theirs[u] for b in theirs[v]]
        for u, v in theirs.edges
    ]
    closed = sum(np.mean([path and linked for path, linked in edge]) for edge in shares)
    paths = sum(np.mean([path for path, _ in edge]) for edge in shares)
    assert module._closed_squares(graph, rng).mean() == pytest.approx(closed / paths, abs=0.015)
    twins = {u for u, v in permutations(theirs, 2) if set(theirs[u]) == set(theirs[v])}
    classes = twin_classes(graph)
    assert set(np.flatnonzero(np.bincount(classes)[classes] > 1)) == twins
    rings = (nx.disjoint_union(nx.cycle_graph(n), nx.cycle_graph(3)) for n in (8, 9))
    assert [two_sides(ng.as_graph(ring)).uncut for ring in rings] == [0, 1]


def test_traits_hardly_depend_on_size():
    small, large = (
        dict(
            zip(
                TRAITS,
                traits(ng.HolmeKim(n, 3, 0.7).sample(rng=1), np.random.default_rng(1)),
                strict=True,
            )
        )
        for n in (1000, 8000)
    )
    for name in "mean_degree", "clustering", "excess_distance", "excess_modularity":
        assert math.isclose(small[name], large[name], abs_tol=0.07), name


def test_an_atlas_of_your_own_from_folders(cli, tmp_path):
    models = {"hubs": ng.BarabasiAlbert(150, 2), "rings": ng.WattsStrogatz(150, 4, 0.1)}
    for kind, model in models.items():
        (tmp_path / kind).mkdir()
        for seed in range(4):
            ng.write(model.sample(rng=seed), tmp_path / kind / f"{seed}.graphml")
    built = cli("atlas", *tmp_path.glob("*/*"), "--seed", 1, "-o", path := tmp_path / "atlas.csv")
    assert "8 of 8 networks have their own kind first" in built.out
    answer = cli("classify", "ba:n=150,m=2", "--atlas", path, "--seed", 9, "--json").json
    assert answer["kinds"] == ["hubs", "rings"]
    assert ng.classify(nx.complete_graph(30), atlas=path).kinds == ()
    assert (
        "no atlas" in cli("classify", "ba:n=99,m=2", "--atlas", tmp_path / "hubs/0.graphml").mistake
    )


def test_mistakes_are_named():
    with pytest.raises(ng.NotApplicableError, match="has 5 nodes, and 15 are needed"):
        ng.classify(nx.path_graph(5))
    with pytest.raises(ValueError, match="two networks of each"):
        ng.build_atlas([nx.path_graph(20)] * 3, "aab")
    with pytest.raises(ValueError, match="kinds must have 3 entries; got 2"):
        ng.build_atlas([nx.path_graph(20)] * 3, "ab")


@pytest.mark.parametrize("name", ["atlas.xlsx", "atlas.parquet", "semicolons.csv"])
def test_an_atlas_is_read_as_a_spreadsheet_saves_it(name, tmp_path):
    atlas, path = as_atlas(None), tmp_path / name
    if name.endswith("csv"):
        path.write_text(atlas.table.write_csv(separator=";", decimal_comma=True) + "\n", "utf-8")
    else:
        atlas.save(path)
    assert as_atlas(path).table.equals(atlas.table)
