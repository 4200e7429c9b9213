from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def weights(
    source: Source,
    /,
    *,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test where the heavy edges lie: strengths, weighted clustering and disparity.

    Example: netogeny weights flights.csv --weight passengers

    Parameters
    ----------
    samples
        Shuffles of the weights. The default is 199, or fewer on a large network.
    """
    from netogeny.weighted.structure import weight_structure

    graph = load(source, reading, common)
    result = weight_structure(graph, samples=samples, rng=common.rng)
    common.emit(result, output)
