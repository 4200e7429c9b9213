from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def measure(
    source: Source,
    /,
    *,
    exact: bool = False,
    sources: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Give the size, clustering, cores and distances of a network.

    With --directed, also its reciprocity, strong components, bow-tie and directed assortativities.

    Example: netogeny measure roads.csv --json

    Parameters
    ----------
    exact
        Search from every node, however long that takes.
    sources
        Estimate the mean distance from this many random sources, whatever the size.
    """
    from netogeny.measures import summary

    graph = load(source, reading, common)
    given = common.seed
    result = summary.measure(graph, exact=exact, sources=sources, rng=common.rng)
    if result.distance_sources is None:
        common.seed = given  # Nothing was drawn, so there is no seed to report.
    common.emit(result, output)
