from typing import Annotated, Literal

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, is_spec, load


def evolve(
    source: Source,
    /,
    *more: Annotated[str, Parameter(help="Further sources, to set beside the first.")],
    measures: str | None = None,
    replicates: Count = 1,
    every: Literal["step", "edge"] | None = None,
    at: str | None = None,
    points: Count | None = None,
    exact: bool = False,
    sources: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Follow measures through the growth of models or of a network with times.

    Example: netogeny evolve ba:n=2000,m=3 model-a:n=2000,m=3 --replicates 20 -o growth.html

    Parameters
    ----------
    measures
        Names separated by commas, such as mean_distance,transitivity. The default is ten.
    replicates
        Independent runs of each model, for a mean and a band.
    every
        Measure after every step or every edge, however many there are. The default is every step,
        or 100 points of a history of more than 25,000.
    at
        Measure at these times only, separated by commas: steps, numbers or dates (2004-06-30).
    points
        Measure this many times only, at gaps that widen geometrically.
    exact
        Search from every node, however long that takes.
    sources
        Estimate distances from about this many random sources, whatever the size.
    """
    from netogeny.growth import evolution
    from netogeny.growth.trajectories import STANDARD, named_measures
    from netogeny.models.registry import parse_model

    wanted = named_measures(STANDARD if measures is None else _items(measures))
    given, modelled = common.seed, any(map(is_spec, (source, *more)))
    if replicates > 1 and not modelled:
        raise ValueError("--replicates needs a model: a real network has only one history")
    result = evolution.evolve(
        [parse_model(s) if is_spec(s) else load(s, reading, common) for s in (source, *more)],
        wanted,
        replicates=replicates,
        every=every,
        at=None if at is None else _items(at),
        points=points,
        exact=exact,
        sources=sources,
        rng=common.rng,
    )
    sampled = any("distance_sources" in course.table for course in result.courses)
    if not (modelled or sampled or set(wanted) - set(STANDARD)):
        common.seed = given  # Nothing was drawn, so there is no seed to report.
    common.emit(result, output)


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]
