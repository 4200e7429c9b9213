from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def compare(
    source: Source,
    /,
    *models: str,
    measures: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Hold a network's measures against random graphs from fitted models.

    Example: netogeny compare example:karate configuration ws --samples 999

    Parameters
    ----------
    models
        Names of models to fit, or specs to use as they are. The default is er, configuration, ba.
    measures
        Names of measures, such as transitivity mean_distance modularity.
    samples
        Graphs to draw from each model. The default adapts to the size of the network.
    """
    from netogeny.nulls import comparison

    result = comparison.compare(
        load(source, reading, common),
        models or comparison.DEFAULT_MODELS,
        measures=measures,
        samples=samples,
        rng=common.rng,
    )
    common.emit(result, output)
