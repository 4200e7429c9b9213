from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def rich_club(
    source: Source,
    /,
    *,
    keep: KeepOption = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test whether the hubs link to one another more than their degrees explain.

    Example: netogeny rich-club flights.csv -o club.html

    Parameters
    ----------
    samples
        Random networks to draw. The default is 199, or fewer on a large network.
    """
    from netogeny.structure.rich_club import rich_club as test

    graph = load(source, reading, common)
    result = test(graph, keep=keep, samples=samples, rng=common.rng)
    common.emit(result, output)
