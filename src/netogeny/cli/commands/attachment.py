from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, Source, load


def attachment(
    source: Source,
    /,
    *,
    attributes: str | None = None,
    newcomers_only: bool = False,
    ordered: bool = False,
    effort: float = 1.0,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Fit why nodes gained links, in a network with times: degree, age, fitness and more.

    Example: netogeny attachment ba:n=10000,m=3,power=0.8

    Parameters
    ----------
    attributes
        Node attributes whose likeness or distance is a cause, separated by commas, or "" for none.
        The default takes coordinates and up to four others.
    newcomers_only
        Use only newcomers' links, where the order of an edge's ends means nothing.
    ordered
        Take the order of the edges as time, in a file that has no times.
    effort
        A multiple of the usual limit on work, past which a random subset of the targets is fitted.
    """
    from netogeny.growth.attachment import attachment_kernel

    names = None if attributes is None else [name.strip() for name in attributes.split(",") if name]
    kernel = attachment_kernel(
        load(source, reading, common),
        attributes=names,
        newcomers_only=newcomers_only,
        ordered=ordered,
        effort=effort,
        rng=common.rng,
    )
    common.emit(kernel, output)
