"""Differences between two models or two networks."""

from functools import partial

from netogeny.core.phrases import listed, number
from netogeny.nulls.two_sample import ModelDifference, NetworkDifference
from netogeny.report.blocks import Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots.two_sample import qq, two_samples


@layout.register
def _models(found: ModelDifference) -> Section:
    facts = {
        "KS distance" if found.of_laws else "difference of means": found.statistic,
        "exceeded by chance 5% of the time": found.threshold,
        "p-value": found.p_value,
    }
    caption = "Mean degree distribution of each side." if found.of_laws else "Each graph's value."
    return Section(
        "Two models",
        [
            Text(found.finding, "finding"),
            Facts(facts),
            Figure(partial(two_samples, found), caption),
            Text(found.method, "note"),
        ],
    )


@layout.register
def _networks(found: NetworkDifference) -> Section:
    what = found.measure.replace("_", " ")
    rows = [
        ("nodes", *found.nodes),
        (f"mean {what}", *found.means),
        (f"{what} s.d.", *found.sds),
        (f"largest {what}", *found.largest),
    ]
    where = f", at {what} {found.ks_degree:,}" if found.ks else ""
    overall = (
        f"They are {number(found.distance, 2)} apart, where 1 is the usual variation within a kind "
        f"of real network, and differ most in {listed(found.differing)}."
    )
    return Section(
        "Two networks",
        [
            *[Text(overall, "finding")] * bool(found.differing),
            Text(
                f"Their {what} distributions are {number(found.ks, 2)} apart (KS){where}.",
                "finding",
            ),
            Table(["", *found.names], rows),
            Figure(partial(two_samples, found), "Degree distribution of each network."),
            Figure(partial(qq, found), "Quantile against quantile; equal laws follow the line."),
            Text(
                "There is no p-value: the degrees of one network are not independent values. "
                "Two models can be tested.",
                "note",
            ),
        ],
    )
