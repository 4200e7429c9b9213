"""How a network departs from random graphs with its degrees, in sentences."""

import math
from typing import Any, NamedTuple

from netogeny.core.phrases import listed, number
from netogeny.nulls.comparison import Comparison

Row = dict[str, Any]

# A significant difference is put into words only if it is also large enough to matter. These are
# conventions: the least ratio, the ratio that is called "far", and the least gap in a coefficient.
_NOTABLE_RATIO, _FAR_RATIO, _NOTABLE_GAP = 1.1, 1.5, 0.05
# Past this ratio the null has so few triangles that the ratio's digits would be noise.
_NOISY_RATIO = 50
# The measures that the sentence "nothing stands out" speaks for.
_SUBJECTS = {
    "transitivity": "clustering",
    "mean_distance": "distances",
    "assortativity": "degree mixing",
}


class Departure(NamedTuple):
    """A sentence, and how `surprising` it is: 1 is a large difference, as in `identify`."""

    surprising: float
    sentence: str


def departures(comparison: Comparison) -> list[Departure]:
    """Give each notable difference, or else one sentence which says that there is none."""
    found = comparison.table.filter(model="configuration").iter_rows(named=True)
    rows = {row["measure"]: row for row in found if row["verdict"] != "undefined"}
    apart = {name: row for name, row in rows.items() if _is_notable(row)}
    said = []
    kinds = [rows[name] for name in ("transitivity", "average_clustering") if name in rows]
    opposed = {row["verdict"] for row in kinds} == {"higher", "lower"}
    if notable := [row for row in kinds if row["measure"] in apart]:
        said.append(_clustering(*(kinds if opposed else notable)))
    giant, distance = apart.get("giant_nodes"), apart.get("mean_distance")
    if giant:
        said.append(_giant(giant))
    # A smaller component has shorter distances for that reason alone.
    if distance and not (giant and giant["verdict"] == distance["verdict"]):
        said.append(_distance(distance))
    if "assortativity" in apart:
        said.append(_mixing(apart["assortativity"]))
    verdicts = {rows[name]["verdict"] for name in _SUBJECTS if name in rows}
    if said or not verdicts:
        return said
    named = listed([subject for name, subject in _SUBJECTS.items() if name in rows])
    if verdicts == {"fixed"}:
        return [Departure(1, f"Its degrees alone fix its {named}.")]
    return [Departure(1, f"In {named} it is much like a random graph with the same degrees.")]


def _is_notable(row: Row) -> bool:
    low, high = sorted([row["observed"], row["mean"]])
    if row["verdict"] not in ("higher", "lower"):
        return False
    if row["measure"] in ("assortativity", "average_clustering") and high - low < _NOTABLE_GAP:
        return False
    least = _FAR_RATIO if row["measure"] == "giant_nodes" else _NOTABLE_RATIO
    return row["measure"] == "assortativity" or bool(high >= least * low)


def _clustering(row: Row, local: Row | None = None) -> Departure:
    size = max(abs(r["observed"] ** 0.5 - r["mean"] ** 0.5) for r in (row, local or row)) / 0.2
    if local and local["verdict"] != row["verdict"]:
        hubs, others = ("more", "less") if row["verdict"] == "higher" else ("less", "more")
        return Departure(
            size,
            f"The neighbours of its hubs are linked {hubs} often than its degrees imply "
            f"(transitivity {_pair(row, 2)}), but those of its small nodes {others} often "
            f"(average local clustering {_pair(local, 2)}).",
        )
    values = f"{row['measure'].replace('_', ' ')} {_pair(row, 2)}"
    amount = f"{'more' if row['verdict'] == 'higher' else 'less'} clustering than its degrees imply"
    if row["observed"] > _NOISY_RATIO * row["mean"]:
        amount = f"far {amount}"
    elif row["observed"] > row["mean"]:
        amount = (
            f"{number(row['observed'] / row['mean'], 2)} times the clustering its degrees explain"
        )
    return Departure(size, f"It has {amount} ({values}).")


def _giant(row: Row) -> Departure:
    way = "larger" if row["verdict"] == "higher" else "smaller"
    return Departure(
        _log_ratio(row) / 0.3,
        f"Its largest component is far {way} than its degrees imply ({_pair(row, 1)} nodes).",
    )


def _distance(row: Row) -> Departure:
    far = "far " * (_log_ratio(row) >= math.log(_FAR_RATIO))
    way = far + ("longer" if row["verdict"] == "higher" else "shorter")
    return Departure(
        _log_ratio(row) / 0.3,
        f"Its distances are {way} than in a random graph with its degrees (mean {_pair(row, 3)}).",
    )


def _mixing(row: Row) -> Departure:
    way = "more" if row["verdict"] == "higher" else "less"
    values = " against ".join(f"{row[key]:z.2f}" for key in ("observed", "mean"))
    return Departure(
        abs(row["observed"] - row["mean"]) / 0.2,
        f"Its well-connected nodes link to one another {way} than its degrees imply "
        f"(assortativity {values}).",
    )


def _log_ratio(row: Row) -> float:
    return abs(math.log(row["observed"] / row["mean"]))


def _pair(row: Row, digits: int) -> str:
    return f"{number(row['observed'], digits)} against {number(row['mean'], digits)}"
