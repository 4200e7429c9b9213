from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def compare(
    source: Source,
    /,
    *models: str,
    measures: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    keep: KeepOption = None,
    groups: str | None = None,
    weighted: Annotated[bool, Parameter(negative=())] = False,
    length: str | None = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Hold a network's measures against random graphs from fitted models.

    With --keep it climbs a ladder of nulls, and says which rung explains each measure. With
    --directed it adds measures of direction, against directed random graphs.

    Example: netogeny compare example:karate configuration ws --samples 999

    Parameters
    ----------
    models
        Names of models to fit, or specs to use as they are. The default is er, configuration, ba.
    measures
        Names of measures, such as transitivity mean_distance modularity.
    groups
        The node attribute whose groups are kept. The default is the network's communities.
    weighted
        Take the weights as the strengths of ties, and by default measure those.
    length
        The edge attribute that distances take as the length of an edge.
    samples
        Graphs to draw from each model. The default adapts to the size of the network.
    """
    from netogeny.nulls import comparison

    graph = load(source, reading, common)
    result = comparison.compare(
        graph,
        models or None,
        measures=measures,
        keep=keep,
        weight="weight" if weighted else None,
        length=length,
        directed=bool(reading.directed) and graph.directed,
        groups=groups,
        samples=samples,
        rng=common.rng,
    )
    common.emit(result, output)
