from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, Source, load


def attachment(
    source: Source,
    /,
    *,
    newcomers_only: bool = False,
    ordered: bool = False,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Fit how the chance of gaining a link depends on degree, in a network with times.

    Example: netogeny attachment ba:n=10000,m=3,power=0.8

    Parameters
    ----------
    newcomers_only
        Use only newcomers' links, where the order of an edge's ends means nothing.
    ordered
        Take the order of the edges as time, in a file that has no times.
    """
    from netogeny.growth.attachment import attachment_kernel

    graph = load(source, reading, common)
    kernel = attachment_kernel(
        graph, newcomers_only=newcomers_only, ordered=ordered, rng=common.rng
    )
    common.emit(kernel, output)
