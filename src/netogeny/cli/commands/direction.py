from dataclasses import replace

from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def direction(
    source: Source,
    /,
    *,
    keep: KeepOption = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test the reciprocity, bow-tie and degree mixing of a directed network.

    The links of a file are read as directed, unless it says that they are not.

    Example: netogeny direction follows.csv --keep mutual

    Parameters
    ----------
    samples
        Random networks to draw. The default is 199, or fewer on a large network.
    """
    from netogeny.structure.direction import direction_structure

    graph = load(source, replace(reading, directed=True), common)
    result = direction_structure(graph, keep=keep or (), samples=samples, rng=common.rng)
    common.emit(result, output)
