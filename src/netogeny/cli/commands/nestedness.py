from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def nestedness(
    source: Source,
    /,
    *,
    keep: KeepOption = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test how nested a two-mode network is, and whether its degrees explain that.

    Example: netogeny nestedness example:davis-southern-women

    Parameters
    ----------
    samples
        Random networks of each kind. The default is 199, or fewer on a large network.
    """
    from netogeny.structure.nestedness import nestedness as test

    graph = load(source, reading, common)
    result = test(graph, keep=keep, samples=samples, rng=common.rng)
    common.emit(result, output)
