from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def disambiguate(
    source: Source,
    /,
    *,
    top: Count = 50,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """List the pairs of nodes that may be one, and the nodes that may be two.

    Example: netogeny disambiguate coauthors.csv -o to-check.xlsx

    Parameters
    ----------
    top
        The most candidates to list of each kind.
    samples
        Random networks to draw. The default is 19.
    """
    from netogeny.disambiguation import candidates

    graph = load(source, reading, common)
    result = candidates.disambiguate(graph, top=top, samples=samples, rng=common.rng)
    common.emit(result, output)
