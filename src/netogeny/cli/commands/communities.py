from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def communities(
    source: Source,
    /,
    *,
    weighted: bool = False,
    keep: KeepOption = None,
    samples: Count | None = None,
    resolution: float = 1.0,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Find communities, and test whether they are groups, local links or chance.

    A table saved with --output has each node's community.

    Example: netogeny communities example:les-miserables -o members.csv

    Parameters
    ----------
    weighted
        Count each edge by its weight, as the strength of the tie.
    samples
        Random graphs with the same degrees to draw. The default is 199, fewer on a large network.
    resolution
        Above 1 gives smaller communities, and below 1 larger ones.
    """
    from netogeny.structure.groups.community_test import community_structure

    graph = load(source, reading, common)
    result = community_structure(
        graph,
        weight="weight" if weighted else None,
        keep=keep,
        samples=samples,
        resolution=resolution,
        rng=common.rng,
    )
    common.emit(result, output)
