import inspect
import itertools
import os
import pickle
import random
import subprocess
import sys
import warnings
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import assert_follows
from strategies import multigraphs

from netogeny.networkx_backend import dispatch, functions, info

SUITES = [
    "algorithms.tests.test_cluster",
    "algorithms.tests.test_core",
    "algorithms.tests.test_distance_measures",
    "algorithms.shortest_paths.tests.test_generic",
    "algorithms.assortativity.tests.test_correlation",
    "algorithms.centrality.tests.test_betweenness_centrality",
    "algorithms.centrality.tests.test_closeness_centrality",
    "algorithms.centrality.tests.test_harmonic_centrality",
    "algorithms.centrality.tests.test_eigenvector_centrality",
    "algorithms.link_analysis.tests.test_pagerank",
    "generators.tests.test_random_graphs",
]


def outcome(function, *args, **kwargs):
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*args, **kwargs)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def assert_alike(function, G, **options):
    ours, theirs = (
        outcome(function, G, backend="netogeny", **options),
        outcome(function, G, **options),
    )
    assert ours == pytest.approx(theirs, nan_ok=True, abs=1e-9)
    assert type(ours) is type(theirs) or isinstance(theirs, float) or theirs == 0
    assert not isinstance(ours, dict) or list(ours) == list(theirs)


def weight_option(name):
    parameters = inspect.signature(getattr(nx, name)).parameters
    return {option: "w" for option in ("weight", "distance") if option in parameters}


@pytest.mark.parametrize("name", info.MEASURES + info.CENTRALITIES)
@given(
    case=multigraphs(most_nodes=7, most_edges=18),
    kind=st.sampled_from([nx.Graph, nx.DiGraph]),
    weights=st.sampled_from([None, [1, 2, 3], [0.1, 0.2, 0.3, 0.4], [0, 2, 1]]),
)
def test_answers_and_errors_are_those_of_networkx(name, case, kind, weights):
    G = nx.empty_graph([("node", v) for v in reversed(range(case[0]))], kind)
    for (u, v), w in zip(case[1], itertools.cycle(weights or [1]), strict=False):
        G.add_edge(("node", u), ("node", v), w=w)
    options = weight_option(name) if weights else {}
    if "NotImplementedError" in str(outcome(getattr(nx, name), G, backend="netogeny", **options)):
        assert name in ("degree_assortativity_coefficient", "core_number") or 0 in weights
    else:
        assert_alike(getattr(nx, name), G, **options)


@pytest.mark.parametrize("name", info.MEASURES + info.CENTRALITIES)
def test_a_weighted_directed_network_is_taken(name):
    G = nx.DiGraph(nx.les_miserables_graph().edges)
    nx.add_cycle(G, [node for node in G if node != "Napoleon"])
    G.add_edge("Javert", "Napoleon")
    G.remove_edges_from([(u, v) for u, v in G.edges if name == "core_number" and u in G[v]])
    rng = random.Random(1)
    nx.set_edge_attributes(G, {edge: rng.randint(1, 9) / 10 for edge in list(G.edges)[5:]}, "w")
    assert_alike(getattr(nx, name), G, **weight_option(name))


@pytest.mark.skipif(not dispatch._SAMPLES_AS_WE_DO, reason="NetworkX is older than 3.6")
@pytest.mark.parametrize("function", [nx.betweenness_centrality, nx.edge_betweenness_centrality])
@pytest.mark.parametrize("k", [1, 10, 34])
@pytest.mark.parametrize("normalized", [False, True])
def test_a_seed_draws_the_sources_that_networkx_draws(function, k, normalized):
    assert_alike(function, nx.karate_club_graph(), k=k, normalized=normalized, seed=3)


@pytest.mark.filterwarnings("ignore:Note. conversions")
def test_a_changed_weight_is_seen_despite_the_cache():
    G = nx.path_graph(3)
    assert nx.diameter(G, weight="w", backend="netogeny") == 2
    G[0][1]["w"] = 5
    assert nx.diameter(G, weight="w", backend="netogeny") == 6


def test_networkx_own_tests_pass_on_the_backend(tmp_path):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "forced_backend",
        "-p",
        "no:cacheprovider",
    ]
    # These two pin the graph that a seed gives, which is why seeded calls are declined.
    chosen = "not test_gnp_random_graph_aliases and not test_dual_barabasi_albert"
    # Directed generators are slow, and never ours.
    command += ["-k", f"{chosen} and not (edge_probability and True)"]
    done = subprocess.run(
        [*command, "--pyargs", *(f"networkx.{suite}" for suite in SUITES)],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert "never taken: []" in done.stdout


def test_what_could_differ_is_declined():
    G = nx.karate_club_graph()
    for call in (
        lambda: nx.diameter(G, weight=lambda *edge: 1, backend="netogeny"),
        lambda: nx.pagerank(nx.MultiGraph(G), backend="netogeny"),
        lambda: nx.gnp_random_graph(9, 0.5, directed=True, backend="netogeny"),
    ):
        with pytest.raises(NotImplementedError):
            call()


@pytest.mark.filterwarnings("ignore:Note. conversions")
def test_a_cached_conversion_follows_a_view_and_stays_out_of_pickles():
    G = nx.path_graph(4)
    view = G.subgraph([0, 1, 2])
    assert nx.transitivity(view, backend="netogeny") == nx.transitivity(G, backend="netogeny") == 0
    G.add_edge(0, 2)
    assert nx.transitivity(view, backend="netogeny") == 1
    assert nx.transitivity(G, backend="netogeny") == 0.6
    assert b"networkx_backend" not in (pickled := pickle.dumps(G))
    assert nx.transitivity(pickle.loads(pickled), backend="netogeny") == 0.6


@pytest.mark.parametrize("nodes", [33, [33, "absent"], range(40, 0, -2)])
def test_chosen_nodes_are_answered_in_their_order(nodes):
    G = nx.karate_club_graph()
    assert str(nx.triangles(G, nodes, backend="netogeny")) == str(nx.triangles(G, nodes))


def test_each_edge_of_a_drawn_graph_has_attributes_of_its_own():
    G = functions.gnm_random_graph(9, 20, random.Random(1))
    G.add_edge(*(edge := next(iter(G.edges))), weight=2)
    assert G.size("weight") == 21 and G.edges[edge[::-1]] == {"weight": 2}


def test_a_script_keeps_its_seeded_graphs():
    with nx.config.backend_priority(generators=["netogeny"]):
        under_priority = nx.barabasi_albert_graph(20_000, 2, seed=1)
    assert under_priority.edges == nx.barabasi_albert_graph(20_000, 2, seed=1).edges


def test_preferential_attachment_starts_from_the_star_of_networkx():
    graphs = (functions.barabasi_albert_graph(4, 2, random.Random(seed)) for seed in range(1500))
    law = {(1, 2): 1 / 6, (0, 1): 5 / 12, (0, 2): 5 / 12}
    assert_follows(law, (tuple(sorted(G[3])) for G in graphs))


def test_only_large_graphs_are_worth_a_call():
    assert dispatch.should_run("average_shortest_path_length", (nx.path_graph(9000),), {}) is True
    script = """import sys, networkx as nx
nx.config.backend_priority.algos = ["netogeny"]
nx.transitivity(nx.karate_club_graph())
assert "netogeny.networkx_backend.dispatch" in sys.modules and "numba" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], check=True)
