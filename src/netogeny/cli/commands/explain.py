from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def explain(
    source: Source,
    /,
    *,
    budget: Count | None = None,
    estimate: str | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Say which ingredients a network needs, and fit a recipe that imitates it.

    Example: netogeny explain example:karate -o explain.html

    Parameters
    ----------
    budget
        The most work to do, in nodes plus edges simulated. More gives a closer fit.
    estimate
        A measure, such as diameter, to estimate from small samples of the recipe instead.
    """
    from netogeny.ingredients import explanation
    from netogeny.measures.registry import measure_named

    if estimate is not None:
        measure_named(estimate)  # A wrong name is refused before the work starts.
    found = explanation.explain(load(source, reading, common), budget=budget, rng=common.rng)
    common.emit(found if estimate is None else found.estimate(estimate, rng=common.rng), output)
