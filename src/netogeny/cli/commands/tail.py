from dataclasses import replace
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def tail(
    source: Source = "",
    /,
    *,
    values: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    column: str | None = None,
    histogram: Annotated[bool | None, Parameter(negative="--no-histogram")] = None,
    degree: Literal["total", "in", "out"] | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
    discrete: Annotated[bool | None, Parameter(negative="--continuous")] = None,
    min_tail: Count = 50,
    resamples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Say whether a network's degrees, or any numbers, are scale-free, and fit a power law.

    Example: netogeny tail example:les-miserables -o tail.html

    Parameters
    ----------
    values
        A file of numbers, or - for standard input, instead of a network.
    column
        The column of that file: a name, or a number from 1.
    histogram
        Whether the next column says how often each value occurs.
    degree
        Which degree of a directed network. In and out keep the direction of a file's edges.
    xmin
        Where the tail starts. By default, the value whose fit is nearest the data.
    xmax
        Where the fitted power law ends. Larger values are left out of the fit, not the verdict.
    discrete
        Whether the numbers are counts. By default they are if all are whole.
    min_tail
        The fewest values that the choice of xmin may leave in the tail.
    resamples
        Bootstrap samples; 0 skips the test. The default is 1,000, or down to 100 for many reals.
    """
    if bool(source) == (values is not None):
        raise ValueError("give either a network (SOURCE) or a file of numbers (--values FILE)")
    if values is None and (column is not None or histogram is not None):
        raise ValueError("--column and --histogram go with --values FILE, not with a network")
    if values is not None and degree is not None:
        raise ValueError("--degree goes with a network, not with --values")

    from netogeny.tails.analysis import analyze_tail

    data: Any
    if values is None:
        directed = degree in ("in", "out") or reading.directed
        data, counts = load(source, replace(reading, directed=directed), common), None
        notes = tuple(data.simplified(directed=degree is not None).provenance.sentences())
    else:
        from netogeny.io.values import read_values

        options = reading.table_options()
        data, counts, notes = read_values(values, column, histogram=histogram, **options)
    result = analyze_tail(
        data,
        degree=degree,
        counts=counts,
        xmin=int(xmin) if xmin is not None and xmin.is_integer() else xmin,
        xmax=int(xmax) if xmax is not None and xmax.is_integer() else xmax,
        discrete=discrete,
        min_tail=min_tail,
        resamples=resamples,
        rng=None if resamples == 0 else common.rng,
    )
    common.emit(replace(result, notes=notes), output)
