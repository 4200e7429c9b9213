"""A table of a known graph, however its columns are laid out, is read rightly or asked about."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netogeny as ng

HEADERS = [("source", "target"), ("From", "To"), ("node1", "node2"), ("lender", "borrower")]


def known_graph(rng):
    n, seed = int(rng.integers(12, 150)), int(rng.integers(1000))
    return [
        nx.gnm_random_graph(n, 3 * n, seed),
        nx.barabasi_albert_graph(n, 2, seed),
        nx.watts_strogatz_graph(n, 4, 0.2, seed),
    ][rng.integers(3)]


def table_of(graph, rng):
    """A table of the graph's edges with up to three more columns, and the names of its ends."""
    ends = np.array(graph.edges)
    if rng.random() < 0.5:
        ends = rng.permuted(rng.permutation(ends), axis=1)
    spell = [str, lambda v: str(v + 1), lambda v: str(7 * v + 500), "n{}".format][rng.integers(4)]
    m, names = len(ends), HEADERS[rng.integers(len(HEADERS))]
    extras = {
        "weight": rng.integers(1, 6, m),
        "score": rng.random(m).round(4) + 0.00005,
        "amount": rng.integers(1, 10**4, m),
        "year": rng.integers(1990, 2020, m),
        "step": np.sort(rng.integers(0, m, m)) * 20,
        "timestamp": rng.integers(13 * 10**8, 16 * 10**8, m),
        "date": (np.datetime64("2020-01-01") + rng.integers(0, 900, m)).astype(str),
        "kind": rng.choice(["kin", "work", "club"], m),
        "row": np.arange(m),
        "code": [f"e{k}" for k in range(m)],
        "wave": np.ones(m, int),
    }
    columns = {name: [*map(spell, end)] for name, end in zip(names, ends.T, strict=True)}
    columns |= {k: extras[k] for k in rng.choice([*extras], rng.integers(4), replace=False)}
    return pd.DataFrame(columns), names


def outcome(seed):
    """Whether the table was in the usual order, and "right", "asked" or "misread"."""
    rng = np.random.default_rng(seed)
    table, names = table_of(known_graph(rng), rng)
    right = {frozenset(pair) for pair in table[[*names]].to_numpy().tolist()}
    usual = rng.random() < 0.3
    table = table if usual else table[rng.permutation(table.columns)]
    text = table.to_csv(index=False, header=rng.random() < 0.5, sep=",\t; "[rng.integers(4)])

    def is_right(**options):
        graph = ng.read(io.StringIO(text), **options)
        return {frozenset(pair) for pair in graph.labels[graph.edges].tolist()} == right

    def is_offered(options):
        try:
            return is_right(**options)
        except ng.AmbiguousError as error:
            return any(
                is_offered(options | more) for more in error.readings if more.keys() - options
            )
        except ValueError:
            return False

    try:
        return usual, "right" if is_right() else "misread", text
    except ng.AmbiguousError as error:
        return usual, "asked" if any(map(is_offered, error.readings)) else "misasked", text


def test_shuffled_tables_are_read_rightly_or_asked_about():
    outcomes = [outcome(seed) for seed in range(200)]
    assert [text[:200] for _, end, text in outcomes if end.startswith("mis")] == []
    usual = [end for is_usual, end, _ in outcomes if is_usual]
    assert usual.count("asked") <= 0.05 * len(usual)


@pytest.mark.parametrize(
    ("rule", "weight"),
    [
        ("sum", 111),
        ("count", 3),
        ("mean", 37),
        ("min", 1),
        ("max", 100),
        ("first", 10),
        ("last", 1),
    ],
)
def test_repeats_are_merged_by_a_rule(read, rule, weight):
    graph = read("from,to,weight\na,b,10\nb,a,100\nb,c,1\na,b,1\n", repeats=rule)
    assert graph.edge_attributes["weight"].tolist() == [weight, 1]
    assert graph.provenance.weight_is_count == (rule == "count")


@pytest.mark.parametrize("directed", [False, True])
def test_merged_weights_are_the_sums_of_a_dictionary(directed):
    rng = np.random.default_rng(1)
    edges, weights = rng.integers(12, size=(150, 2)), rng.integers(1, 9, 150)
    sums = {}
    for (u, v), weight in zip(edges.tolist(), weights.tolist(), strict=True):
        key = (u, v) if directed else frozenset((u, v))
        sums |= {key: sums.get(key, 0) + weight} if u != v else {}
    graph = ng.Graph(12, edges, directed=True, edge_attributes={"weight": weights})
    assert [*graph.simplified(directed=directed).edge_attributes["weight"]] == [*sums.values()]


def test_repeats_are_counted_but_a_mutual_pair_is_no_repeat(read):
    counted = read("a b\nb c\na b\n")
    assert (counted.edge_attributes["weight"].tolist(), counted.provenance.weight_is_count) == (
        [2, 1],
        True,
    )
    mutual = read("a b\nb a\nb c\nc b\nc d\n")
    said = " ".join(mutual.provenance.sentences())
    assert (mutual.edge_attributes, mutual.provenance.mutual_pairs) == ({}, 2)
    assert ("repeated" in said, "look directed" in said, "--directed" in said) == (
        False,
        True,
        True,
    )


def test_a_list_that_gives_every_edge_both_ways_is_not_doubled(read):
    graph = read("a b 3\nb a 3\nb c 4\nc b 4\n")
    assert graph.edge_attributes["weight"].tolist() == [3, 4]
    assert "directed" not in " ".join(graph.provenance.sentences())


KARATE = nx.to_pandas_adjacency(nx.karate_club_graph(), dtype=int)
MATRICES = {
    "plain": lambda m: m.to_csv(),
    "no row names": lambda m: m.to_csv(index=False),
    "no header": lambda m: m.to_csv(header=False),
    "short header": lambda m: m.to_csv(index_label=False, sep=" "),
    "named corner": lambda m: m.to_csv(index_label="who", sep=";"),
    "shuffled rows": lambda m: m.sample(frac=1, random_state=1).to_csv(),
    "triangle": lambda m: m.where(np.tri(34, k=-1, dtype=bool)).to_csv(),
    "truth values": lambda m: (m > 0).to_csv(),
    "totals": lambda m: m.assign(Total=m.sum(axis=1)).to_csv(),
    "names by R": lambda m: m.set_axis([f"V{k + 1}" for k in range(34)], axis=1).to_csv(),
}


@pytest.mark.parametrize("layout", MATRICES)
@pytest.mark.parametrize("spelling", ["{}", "m{}x"])
def test_a_matrix_as_people_have_it(read, layout, spelling):
    graph = read(MATRICES[layout](KARATE.rename(index=spelling.format, columns=spelling.format)))
    assert (graph.n_nodes, graph.n_edges, graph.sides) == (34, 78, None)


@pytest.mark.parametrize(
    ("content", "options", "edges"),
    [
        ("id,friend1,friend2\na,b,c\nb,c,d\nc,d,\nd,a,b\n", {"target": "2,3", "source": 1}, 6),
        ("from,to\nann,bob\nbob,cyd\nann,NA\n", {"skip_missing": True}, 2),
        ("from,to\nann,bob\nbob,cyd\nann,NA\n", {"skip_missing": False}, 3),
        ("1 2 1\n2 3 0\n3 4 2\n", {"weight": 3}, 2),
        ("from,to,visits\na,b,1\nb,c,0\nc,d,2\n", {"weight": "visits"}, 2),
        ("source,target\na,b\nb,c\nTotal,7\n", {"footer": 1}, 2),
        ("source,target\na,b\nTotal,7\n", {"footer": 1}, 1),
        ("user,item\na,1\nb,1\nc,2\nTotal,7\n", {"footer": 1}, 3),
        ("user,item\na,1\nb,1\nc,2\nTotal,7\n", {"footer": 0}, 4),
        ("user,item\na,1\nb,1\nc,2\nTotal sales,7\nMean,2\n", {"footer": 2}, 3),
        ("from,to\na,b\nb,c\nc,a\nNodes,3\nEdges,9\n", {"footer": 2}, 3),
        ("from,to\na,b\nb,c\nc,a\nNodes,3\nMade by Ann\n", {"footer": 2}, 3),
        ("La Paz,Lima\nLima,Quito\nSan Jose,\n", {"skip_missing": True}, 2),
        *(
            (first + rest, {"skip_missing": True}, 3)
            for first, rest in [
                (",2\n", "1,3\n2,3\n3,4\n"),
                (",9\n", "1,3\n2,3\n3,4\n"),
                (",2,5\n", "1,3,4\n2,3,4\n3,4,1\n"),
                (",bo\n", "al,bo\nbo,cy\ncy,al\n"),
                ("zed,\n", "al,bo\nbo,cy\ncy,al\n"),
                (",bo,5\n", "al,bo,1\nbo,cy,2\ncy,al,3\n"),
                (",zed,kin\n", "al,bo,kin\nbo,cy,work\ncy,al,kin\n"),
            ]
        ),
        ("Friends,\nal,bo\nbo,cy\n", {"skip_lines": 1}, 2),
        ("1 2 1\n2 3 0\n3 4 2\n", {"weight": "none"}, 3),
        ("1 2\n2 3\n3 1\n3 4\nPrinted today\n", {"footer": 1}, 4),
        ("1 2\n2 3\n3 1\n3 4\nPrinted today\n", {"footer": 0}, 5),
    ],
)
def test_no_row_is_dropped_or_kept_on_a_guess(read, content, options, edges):
    with pytest.raises(ng.AmbiguousError) as asked:
        read(content)
    assert "target" in options or any(
        each.keys() == options.keys() for each in asked.value.readings
    )
    assert "footer" not in options or options in asked.value.readings
    assert read(content, **options).n_edges == edges
