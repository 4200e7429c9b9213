import math
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import weights as naive
from scipy.stats import chisquare

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.measures.registry import evaluate
from netogeny.structure.nestedness import _nodf_at_random, nestedness, nodf
from netogeny.structure.rich_club import rich_club


def two_mode(matrix):
    rows, columns = np.shape(matrix)
    sides = np.arange(rows + columns) >= rows
    return ng.Graph.from_edges(np.argwhere(matrix) + np.array([0, rows]), len(sides), sides=sides)


@pytest.mark.parametrize("spec", ["ba:n=200,m=3", "er:n=100,c=1.5", "ws:n=60,k=4,p=0.3"])
def test_the_curve_matches_networkx(spec):
    graph = ng.parse_model(spec).sample(rng=1)
    theirs = nx.rich_club_coefficient(nx.Graph(graph.edges.tolist()), normalized=False)
    curve = dict(rich_club(graph, samples=2, rng=1).table.select("degree", "coefficient").rows())
    expected = {k: theirs.get(k, math.nan) for k in curve}
    assert curve == pytest.approx(expected, nan_ok=True)


def test_two_hubs_that_are_not_linked(cli, tmp_path):
    (file := tmp_path / "club.csv").write_text("source,target\na,x\nb,x\na,c\na,d\nb,e\nb,f\n")
    rows = cli("rich-club", file, "--json", "-o", tmp_path / "club.html").json["table"]
    assert [row["coefficient"] for row in rows] == [pytest.approx(2 / 7), 2 / 3, 0, None]


def test_a_planted_club_is_found_and_named():
    pairs = np.r_[ng.ErdosRenyi(500, c=4).sample(rng=1).edges, list(combinations(range(15), 2))]
    found = rich_club(ng.Graph.from_edges(pairs), rng=1)
    assert (found.verdict, sorted(found.members)) == ("rich club", list(range(15)))
    assert evaluate(ng.Graph.from_edges(pairs), ["rich_club"])["rich_club"] > 0.2


def test_hubs_alone_make_no_club():
    hubs = ng.BarabasiAlbert(200, 2).sample(rng=1)
    verdicts = [
        rich_club(ng.rewire(hubs, rng=i), samples=19, rng=i + 99).verdict for i in range(40)
    ]
    assert verdicts.count("none") >= 35


@pytest.mark.parametrize(
    "edges", [[(0, 1)], [(0, i) for i in range(1, 30)], list(combinations(range(6), 2))]
)
def test_rigid_graphs_have_no_club(edges):
    found = rich_club(edges, samples=5, rng=1)
    assert found.verdict == "none" and found.to_html()


def test_a_projection_is_held_against_projections():
    found = rich_club(ng.project(ng.example("davis-southern-women")), samples=19, rng=1)
    assert "projections" in found.method


@given(st.integers(2, 6), st.integers(2, 6), st.data())
def test_nodf_matches_its_definition(rows, columns, data):
    matrix = [[data.draw(st.booleans()) for _ in range(columns)] for _ in range(rows)]
    assert nodf(two_mode(matrix)) == pytest.approx(naive.nodf(matrix))


def test_the_null_of_equal_density_follows_its_exact_law():
    filled = (
        np.isin(range(9), cells).reshape(3, 3).tolist() for cells in combinations(range(9), 4)
    )
    law, rng = Counter(round(naive.nodf(matrix), 6) for matrix in filled), np.random.default_rng(1)
    seen = Counter(round(_nodf_at_random((3, 3), 4, rng), 6) for _ in range(2520))
    assert seen.keys() == law.keys()
    assert chisquare([seen[value] for value in law], [20 * n for n in law.values()]).pvalue > 1e-3


def test_perfect_nesting(cli, tmp_path):
    rows = "".join(f"p{i},v{j}\n" for i in range(4) for j in range(4 - i))
    (file := tmp_path / "visits.csv").write_text("plant,pollinator\n" + rows)
    assert cli("nestedness", file, "--json", "-o", tmp_path / "n.html").json["nodf"] == 100


def test_degrees_explain_the_nesting_of_a_random_network_with_generalists():
    chance = np.outer(*(np.linspace(0.1, 1, n) for n in (30, 40)))
    found = nestedness(two_mode(np.random.default_rng(1).random(chance.shape) < chance), rng=1)
    assert found.table["verdict"].to_list() == ["higher", "typical"]
    assert "its degrees explain that" in found.finding


def test_questions_that_do_not_apply():
    with pytest.raises(NotApplicableError, match="nestedness needs a bipartite network"):
        nestedness(ng.example("karate"))
    with pytest.raises(NotApplicableError, match="two nodes on each side"):
        nestedness([(0, 1), (0, 2)])
    with pytest.raises(NotApplicableError, match="needs an edge"):
        rich_club(ng.Graph.from_edges([], 3))
    assert math.isnan(nodf(ng.example("karate")))


def test_road_junctions_are_not_called_hubs(data):
    found = rich_club(ng.read(data / "networks" / "euroroad.edges"), samples=39, rng=1)
    assert found.finding.startswith("The better-connected nodes form a rich club")
    assert found.finding.endswith("mean degree of 2.4.")


def test_members_with_numbers_for_labels_go_by_their_names():
    pairs = np.r_[ng.ErdosRenyi(100, c=2).sample(rng=1).edges, list(combinations(range(8), 2))]
    named = ng.Graph.from_edges(pairs, 100, node_attributes={"name": [f"N{v}" for v in range(100)]})
    found = rich_club(named, samples=39, rng=1)
    assert sorted(found.members) == list(range(8)) and f"are N{found.members[0]}," in repr(found)
