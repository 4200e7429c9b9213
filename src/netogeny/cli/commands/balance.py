from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def balance(
    source: Source,
    /,
    *,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test whether the triangles of a signed network are balanced.

    Example: netogeny balance ratings.csv --weight rating

    Parameters
    ----------
    samples
        Shuffles of the signs. The default is 199, or fewer on a large network.
    """
    from netogeny.weighted.signs import balance as test

    graph = load(source, reading, common)
    result = test(graph, samples=samples, rng=common.rng)
    common.emit(result, output)
