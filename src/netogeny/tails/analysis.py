"""The tail of a sample of numbers, or of a network's degrees."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from numpy.typing import ArrayLike

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.result import Result, plain
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.tails import fit as fitting
from netogeny.tails.description import TailDescription, describe
from netogeny.tails.fit import MIN_TAIL, TailFit
from netogeny.tails.sample import NoFitError, Sample, tally
from netogeny.tails.verdict import ScaleFree, judge

if TYPE_CHECKING:
    import polars as pl

Data: TypeAlias = ArrayLike | GraphLike | Sample
Degree: TypeAlias = Literal["total", "in", "out"]

_SIGNS_OF_A_GRAPH = ("is_directed", "tocoo")


@dataclass(frozen=True)
class TailAnalysis(Result):
    """A sample's description, its power-law fit with the alternatives, and the verdict.

    Attributes
    ----------
    description, fit, scale_free : Result
        The results of `describe_tail`, `fit_tail` and `scale_free`.
    problem : str or None
        Why `fit` is None, where no fit is possible.
    notes : tuple of str
        What was done to the data.

    See Also
    --------
    analyze_tail : Gives this result.

    Examples
    --------
    >>> analyze_tail([0, 0]).problem
    'No tail can be fitted: every value is 0.'
    """

    view: ClassVar[str] = "tails"

    description: TailDescription
    fit: TailFit | None
    scale_free: ScaleFree
    problem: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def sample(self) -> Sample:
        return self.description.sample

    @property
    def verdict(self) -> str:
        return self.scale_free.verdict

    @property
    def finding(self) -> str:
        return self.scale_free.finding

    @property
    def method(self) -> str:
        """How the fit and the verdict were reached, for a paper. Empty if neither was."""
        parts = (self.fit, self.scale_free if self.scale_free.aic else None)
        return " ".join(part.method for part in parts if part)

    @property
    def table(self) -> "pl.DataFrame":
        return self.description.table

    def to_dict(self) -> dict[str, Any]:
        """The keys of the fit at the top, and the verdict's own exponent under ``scale_free``."""
        empty = dict.fromkeys(part.name for part in fields(TailFit) if part.repr)
        empty |= {"n": self.sample.n, "zeros": self.sample.zeros, "alternatives": []}
        names = ("verdict", "finding", "problem", "method", "notes", "scale_free", "description")
        rest = {name: plain(getattr(self, name)) for name in names}
        return (self.fit.to_dict() if self.fit else empty) | rest


def fit_tail(
    data: Data,
    *,
    degree: Degree | None = None,
    counts: ArrayLike | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
    discrete: bool | None = None,
    min_tail: int = MIN_TAIL,
    resamples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> TailFit:
    """Fit a power law to the tail of a sample, and test it.

    The method is that of [1]_. Passing its test is no evidence for a power law:
    ask `scale_free`. A fit or a resample takes about O(D) time for D distinct values.

    Parameters
    ----------
    data : array_like or GraphLike
        Numbers, none negative, or a network, whose degrees are taken. Zeros are set aside.
    degree : {"total", "in", "out"}, optional
        Which degree of a directed network. By default direction is ignored.
    counts : array_like, optional
        How often each number occurs, if `data` is the values of a histogram.
    xmin, xmax : float, optional
        Where the fitted law starts and ends. By default it starts where its fit is nearest the
        data, and has no end. Values above `xmax` are left out of the fit.
    discrete : bool, optional
        Whether the numbers are counts. By default they are if all are whole.
    min_tail : int, default 50
        The fewest values that the choice of xmin may leave in the tail.
    resamples : int, optional
        Bootstrap samples for the p-value, and as many for the intervals; 0 skips both. The
        default is 1,000, falling to 100 between 30,000 and 300,000 distinct values.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to run the resamples, instead of on this process's threads.

    Returns
    -------
    TailFit
        The exponent, its interval, the test, and the ratios to other laws.

    Raises
    ------
    ValueError
        For NaN, infinite or negative numbers, for too few, or if all are equal.

    See Also
    --------
    scale_free : Whether a power law beats its rivals.

    References
    ----------
    .. [1] A. Clauset, C. R. Shalizi and M. E. J. Newman, SIAM Review 51, 661 (2009).

    Examples
    --------
    >>> fit = fit_tail([1, 2, 3, 4, 5, 8, 13], counts=[60, 15, 7, 4, 2, 1, 1], resamples=0)
    >>> fit.xmin, round(fit.alpha, 3), round(fit.ks, 4)
    (1, 2.346, 0.0432)
    """
    sample = as_sample(data, degree, counts, discrete)
    return fitting.fit_tail(
        sample,
        xmin=xmin,
        xmax=xmax,
        min_tail=min_tail,
        resamples=resamples,
        rng=rng,
        executor=executor,
    )


def scale_free(
    data: Data,
    *,
    degree: Degree | None = None,
    counts: ArrayLike | None = None,
    discrete: bool | None = None,
    rng: Seed = None,
) -> ScaleFree:
    """Say whether a sample or a network is scale-free, heavy-tailed, light-tailed or inconclusive.

    Power laws and their rivals, all free to shift, are fitted to the widest tail that any of them
    describes, and compared by a penalised likelihood (AIC3). The power law has to win.

    Parameters
    ----------
    data : array_like or GraphLike
        Numbers, none negative, or a network, whose degrees are taken. Zeros are set aside.
    degree : {"total", "in", "out"}, optional
        Which degree of a directed network. By default direction is ignored.
    counts : array_like, optional
        How often each number occurs, if `data` is the values of a histogram.
    discrete : bool, optional
        Whether the numbers are counts. By default they are if all are whole.
    rng : int or numpy.random.Generator, optional
        Changes nothing, since nothing is drawn at random.

    Returns
    -------
    ScaleFree
        The verdict, its evidence, and the exponent with its interval.

    See Also
    --------
    fit_tail : The usual fit of a pure power law.

    Examples
    --------
    >>> from netogeny import PowerLaw
    >>> scale_free(PowerLaw(2.5).sample(10_000, rng=1)).verdict
    'scale-free'
    """
    return judge(as_sample(data, degree, counts, discrete))


def describe_tail(
    data: Data,
    *,
    degree: Degree | None = None,
    counts: ArrayLike | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
    discrete: bool | None = None,
) -> TailDescription:
    """Give the moments, top shares, curves and least-squares lines of a sample or a network.

    Parameters
    ----------
    data : array_like or GraphLike
        Numbers, none negative, or a network, whose degrees are taken. Zeros are set aside.
    degree : {"total", "in", "out"}, optional
        Which degree of a directed network. By default direction is ignored.
    counts : array_like, optional
        How often each number occurs, if `data` is the values of a histogram.
    xmin, xmax : float, optional
        Where the fitted law starts and ends. By default it starts where its fit is nearest the
        data, and has no end. Values above `xmax` are left out of the fit.
    discrete : bool, optional
        Whether the numbers are counts. By default they are if all are whole.

    Returns
    -------
    TailDescription
        The summary figures, with the curves as a table.

    See Also
    --------
    analyze_tail : This with the test and the verdict.

    Examples
    --------
    >>> describe_tail([0, 1, 1, 2, 6]).top_shares[20]
    0.6
    """
    sample = as_sample(data, degree, counts, discrete)
    return describe(sample, _attempt(sample, xmin=xmin, xmax=xmax, resamples=0)[0], judge(sample))


def analyze_tail(
    data: Data,
    *,
    degree: Degree | None = None,
    counts: ArrayLike | None = None,
    xmin: float | None = None,
    xmax: float | None = None,
    discrete: bool | None = None,
    min_tail: int = MIN_TAIL,
    resamples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> TailAnalysis:
    """Describe a tail, fit a power law, compare it with other laws and give the verdict.

    Values that are too few or all equal raise no error: the result says why it has no fit.

    Parameters
    ----------
    data : array_like or GraphLike
        Numbers, none negative, or a network, whose degrees are taken. Zeros are set aside.
    degree : {"total", "in", "out"}, optional
        Which degree of a directed network. By default direction is ignored.
    counts : array_like, optional
        How often each number occurs, if `data` is the values of a histogram.
    xmin, xmax : float, optional
        Where the fitted law starts and ends. By default it starts where its fit is nearest the
        data, and has no end. Values above `xmax` are left out of the fit.
    discrete : bool, optional
        Whether the numbers are counts. By default they are if all are whole.
    min_tail : int, default 50
        The fewest values that the choice of xmin may leave in the tail.
    resamples : int, optional
        Bootstrap samples for the p-value, and as many for the intervals; 0 skips both. The
        default is 1,000, falling to 100 between 30,000 and 300,000 distinct values.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to run the resamples, instead of on this process's threads.

    Returns
    -------
    TailAnalysis
        The results of `describe_tail`, `fit_tail` and `scale_free` together.

    See Also
    --------
    scale_free : The verdict alone.

    Examples
    --------
    >>> analyze_tail([4] * 100).verdict
    'light-tailed'
    """
    sample = as_sample(data, degree, counts, discrete)
    fit, problem = _attempt(
        sample,
        xmin=xmin,
        xmax=xmax,
        min_tail=min_tail,
        resamples=resamples,
        rng=rng,
        executor=executor,
    )
    verdict = judge(sample)
    return TailAnalysis(describe(sample, fit, verdict), fit, verdict, problem)


def as_sample(
    data: Any,
    degree: Degree | None = None,
    counts: ArrayLike | None = None,
    discrete: bool | None = None,
) -> Sample:
    """Tally numbers or a network's degrees. Bare pairs are a network only if `degree` is given."""
    named = isinstance(data, Graph | str | os.PathLike)
    if degree is None and not named and not any(hasattr(type(data), a) for a in _SIGNS_OF_A_GRAPH):
        return tally(data, counts, discrete)
    if counts is not None:
        raise ValueError("counts must be left out for a network: it goes with a histogram's values")
    graph = as_graph(data)
    if degree is not None:
        OneOf(("total", "in", "out"))("degree", degree)
    if degree in ("in", "out") and not graph.directed:
        raise ValueError(f"degree must be total for an undirected network; got {degree!r}")
    if degree is None or not graph.directed:
        return replace(tally(degrees(graph), None, discrete), noun="degree")
    arcs = graph.simplified(directed=True)
    attribute, noun = {
        "total": ("degrees", "total degree"),
        "in": ("in_degrees", "in-degree"),
        "out": ("out_degrees", "out-degree"),
    }[degree]
    return replace(tally(getattr(arcs, attribute), None, discrete), noun=noun)


def _attempt(sample: Sample, **options: Any) -> tuple[TailFit | None, str | None]:
    """A fit, or the sentence that says why there is none."""
    try:
        return fitting.fit_tail(sample, **options), None
    except NoFitError as error:
        cause = str(error)
        return None, f"{cause[0].upper()}{cause[1:]}."
