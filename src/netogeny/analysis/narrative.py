"""An analysis in words: its findings, its methods and their sources."""

from typing import Any

from netogeny.analysis.sections import SECTIONS
from netogeny.core.phrases import counted, listed, number
from netogeny.core.significance import ratio
from netogeny.measures.summary import Measures
from netogeny.nulls.comparison import Comparison

# A significant difference is worth a word from this ratio, or this gap in a coefficient, on.
_NOTABLE_RATIO, _FAR_RATIO, _NOTABLE_GAP = 1.1, 1.5, 0.05

_SUBJECTS = {
    "transitivity": "clustering",
    "mean_distance": "distances",
    "assortativity": "degree mixing",
}

_MEASURE_SOURCES = (
    "D. J. Watts and S. H. Strogatz, Collective dynamics of small-world networks, "
    "Nature 393, 440 (1998).",
    "M. E. J. Newman, Mixing patterns in networks, Phys. Rev. E 67, 026126 (2003).",
)


def findings(measures: Measures, bipartite: bool, sections: dict[str, Any]) -> list[str]:
    sentences = [_size(measures, bipartite)]
    if "comparison" in sections:
        sentences.append(_against_degrees(sections["comparison"]))
    parts = [sections.get(name) for name in ("tail", "small_world", "communities")]
    parts += [part for part in sections.get("homophily", ()) if part.p_value <= 0.05][:1]
    parts += [sections.get(name) for name in ("robustness", "attachment", "identification")]
    return [sentence for sentence in (*sentences, *(p.finding for p in parts if p)) if sentence]


def methods(measures: Measures, sections: dict[str, Any], version: str, seed: int) -> str:
    found = "exact"
    if measures.distance_sources is not None:
        found = f"estimated from {measures.distance_sources:,} random sources"
    opening = [
        f"The network was analysed with netogeny {version} (seed {seed}) as a simple "
        f"undirected graph of {counted(measures.nodes, 'node')} and "
        f"{counted(measures.edges, 'edge')}.",
        *measures.provenance.sentences(),
        "Average clustering counts nodes of degree below 2 as 0. Distances are within the largest "
        f"component, and their mean is {found}.",
    ]
    parts = [part[0] if isinstance(part, tuple) else part for part in sections.values()]
    return " ".join([*opening, *filter(None, (getattr(part, "method", "") for part in parts))])


def references(sections: dict[str, Any]) -> list[str]:
    return [*_MEASURE_SOURCES, *(line for name in sections for line in SECTIONS[name].sources)]


def _size(m: Measures, bipartite: bool) -> str:
    if not m.edges:
        return f"The network has {counted(m.nodes, 'node')} and no edges, so nothing to analyse."
    pieces = "in one piece"
    if m.components > 1:
        share = min(m.giant_nodes / m.nodes, 0.999)
        pieces = (
            f"in {m.components:,} pieces, the largest with {number(100 * share, 3)}% of the nodes"
        )
    kind = " It is bipartite, so it can have no triangles." if bipartite else ""
    return (
        f"{counted(m.nodes, 'node')} and {counted(m.edges, 'edge')} "
        f"(mean degree {number(m.mean_degree, 3)}), {pieces}.{kind}"
    )


def _against_degrees(comparison: Comparison) -> str:
    """What sets the network apart from random graphs with its degrees."""
    found = comparison.table.filter(model="configuration").iter_rows(named=True)
    rows = {row["measure"]: row for row in found if row["verdict"] != "undefined"}
    apart = {name: row for name, row in rows.items() if _is_notable(row)}
    # Where a second measure only repeats or explains the first, it is left out.
    for first, second in ("transitivity", "average_clustering"), ("giant_nodes", "mean_distance"):
        if {first, second} <= apart.keys() and apart[first]["verdict"] == apart[second]["verdict"]:
            del apart[second]
    if clauses := [clause(apart[name]) for name, clause in _CLAUSES.items() if name in apart]:
        if len(clauses) > 1:
            clauses[-1] = f"and {clauses[-1]}"
        return f"It has {'; '.join(clauses)}."
    if not (subjects := {rows[name]["verdict"] for name in _SUBJECTS if name in rows}):
        return ""
    named = listed([subject for name, subject in _SUBJECTS.items() if name in rows])
    if subjects == {"fixed"}:
        return f"Its degrees alone fix its {named}."
    return f"In {named} it is not clearly apart from random graphs with the same degrees."


def _is_notable(row: dict[str, Any]) -> bool:
    low, high = sorted([row["observed"], row["mean"]])
    if row["verdict"] not in ("higher", "lower"):
        return False
    if row["measure"] in ("assortativity", "average_clustering") and high - low < _NOTABLE_GAP:
        return False
    least = _FAR_RATIO if row["measure"] == "giant_nodes" else _NOTABLE_RATIO
    return row["measure"] == "assortativity" or bool(high >= least * low)


def _clustering(row: dict[str, Any]) -> str:
    times = ratio(row["observed"], row["mean"])
    local = row["measure"] == "average_clustering"
    kind = "average local clustering" if local else "clustering"
    amount = f"{'more' if row['verdict'] == 'higher' else 'less'} {kind} than its degrees imply"
    if times > 1:
        amount = f"{number(times, 2)} times the {kind} its degrees explain"
    return f"{amount} ({'' if local else 'transitivity '}{_pair(row, 2)})"


def _giant(row: dict[str, Any]) -> str:
    way = "larger" if row["verdict"] == "higher" else "smaller"
    return f"a main piece far {way} than its degrees imply ({_pair(row, 1)} nodes)"


def _distance(row: dict[str, Any]) -> str:
    times = max(row["observed"] / row["mean"], row["mean"] / row["observed"])
    way = "far " * (times >= _FAR_RATIO) + ("longer" if row["verdict"] == "higher" else "shorter")
    return f"distances {way} than in a random graph with those degrees (mean {_pair(row, 3)})"


def _mixing(row: dict[str, Any]) -> str:
    way = "more" if row["verdict"] == "higher" else "less"
    values = " against ".join(f"{round(row[key], 2) + 0.0:.2f}" for key in ("observed", "mean"))
    linked = f"link to one another {way} than by chance"
    return f"well-connected nodes that {linked} (assortativity {values})"


def _pair(row: dict[str, Any], digits: int) -> str:
    return f"{number(row['observed'], digits)} against {number(row['mean'], digits)}"


_CLAUSES = {
    "transitivity": _clustering,
    "average_clustering": _clustering,
    "giant_nodes": _giant,
    "mean_distance": _distance,
    "assortativity": _mixing,
}
