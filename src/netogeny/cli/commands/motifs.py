from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def motifs(
    source: Source,
    /,
    *,
    size: Count | None = None,
    keep: KeepOption = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Count patterns of three and four nodes, against random networks with the same degrees.

    A directed network has its directed triads counted, against random networks that also keep
    its mutual links; --keep degrees lets those break.

    Example: netogeny motifs example:les-miserables

    Parameters
    ----------
    size
        Nodes in the largest patterns, 3 or 4. The default is 4 unless that would take too long.
    samples
        Random graphs to draw. The default is 199, fewer on a large network.
    """
    from netogeny.structure.motif_profile import motif_profile

    graph = load(source, reading, common)
    result = motif_profile(graph, size=size, keep=keep, samples=samples, rng=common.rng)
    common.emit(result, output)
