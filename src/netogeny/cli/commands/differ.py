from dataclasses import replace
from typing import Annotated, Any

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, is_spec, load


def differ(
    source: Source,
    other: Annotated[str, Parameter(help="The model or network to set against it.")],
    /,
    *,
    measure: str = "degree",
    replicates: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test whether two models differ, or show how far apart two networks are.

    Example: netogeny differ ba:n=1000,m=2 ba:n=1000,m=2,offset=1

    Parameters
    ----------
    measure
        The distribution of degree, in_degree or out_degree; or, for two models, any measure.
        In and out keep the direction of a file's edges.
    replicates
        Graphs to draw from each of two models. The default is 30.
    """
    from netogeny.atlas.distance import compare_networks
    from netogeny.nulls.two_sample import compare_models

    options: dict[str, Any] = {"measure": measure}
    if is_spec(source) and is_spec(other):
        options |= {} if replicates is None else {"replicates": replicates}
        common.emit(compare_models(source, other, rng=common.rng, **options), output)
    elif replicates is not None:
        raise ValueError("--replicates needs two models; to test a network, use netogeny compare")
    else:
        if measure in ("in_degree", "out_degree"):
            reading = replace(reading, directed=True)
        pair = (load(one, reading, common) for one in (source, other))
        common.emit(compare_networks(*pair, rng=common.seed or 0, **options), output)
