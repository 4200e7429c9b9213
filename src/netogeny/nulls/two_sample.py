"""Do two models, or two networks, differ?

Degrees within a graph depend on each other, so a test that takes them for independent values has
the wrong size. The independent units are whole graphs, and it is those that are permuted.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import OneOf, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.phrases import number, p_value_text, with_error
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, standing
from netogeny.core.types import Array, Floats, Int64s, Seed
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import evaluate, measure_named, registered_measures
from netogeny.models.base import Model
from netogeny.models.registry import as_model
from netogeny.nulls.runs import Runs

if TYPE_CHECKING:
    import polars as pl

Degree: TypeAlias = Literal["degree", "in_degree", "out_degree"]

# The measures that are whole distributions, not single numbers.
_DEGREES = ("degree", "in_degree", "out_degree")
# The default, which gives p-values down to 0.0005.
_PERMUTATIONS = 1999
# Permutations are drawn in blocks of this many numbers, which fit the processor's cache.
_NUMBERS_AT_ONCE = 2**16
# The grid of a quantile plot: enough points for a smooth curve.
_STEPS = np.linspace(0, 1, 100)


@dataclass(frozen=True)
class ModelDifference(Result):
    """A permutation test between two sets of graphs.

    Attributes
    ----------
    names : tuple of str
        The two sides.
    measure : str
        What was compared.
    graphs : tuple of int
        How many graphs of each side gave a defined value.
    statistic : float
        For a degree law, the KS distance between the sides' mean CDFs. For a measure, the first
        mean less the second.
    standard_error : float
        That of a difference of means; NaN for a degree law.
    threshold : float
        The size of statistic that 5% of the permutations exceed.
    p_value : float
        The two-sided Monte Carlo p-value.
    permutations : int
        The number of random reassignments.
    table : polars.DataFrame
        For a degree law, each side's mean share of nodes with each `degree` or more. For a
        measure, each graph's `value`.

    See Also
    --------
    compare_models, compare_samples : Give this result.

    Examples
    --------
    >>> compare_samples([1, 2, 3, 4], [3, 4, 5, 6], rng=1).statistic
    -2.0
    """

    view = "two_sample"

    names: tuple[str, str]
    measure: str
    graphs: tuple[int, int]
    statistic: float
    standard_error: float
    threshold: float
    p_value: float
    permutations: int
    table: "pl.DataFrame"

    @property
    def of_laws(self) -> bool:
        """Whether degree distributions were compared, and not single numbers."""
        return "degree" in self.table.columns

    @property
    def finding(self) -> str:
        """The answer in a sentence."""
        what = self.measure.replace("_", " ") + (" distribution" if self.of_laws else "")
        if math.isnan(self.p_value):
            return f"The {what} is undefined on too many graphs to compare."
        size = f"KS distance {number(self.statistic, 2)}"
        if not self.of_laws:
            size = f"difference {with_error(self.statistic, self.standard_error)}"
        sides = " and ".join(self.names)
        # The distinct ways to assign the graphs, of which 20 a side always give enough.
        a, b = (min(count, 20) for count in self.graphs)
        ways = math.comb(a + b, a) / (2 if a == b else 1)
        if min(ways, 1 + self.permutations) * LEVEL < 1:
            few = "graphs" if ways * LEVEL < 1 else "permutations"
            return (
                f"There are too few {few} to tell if the {what} differs between {sides} ({size})."
            )
        verdict = "differs" if self.p_value <= LEVEL else "shows no difference beyond chance"
        chance = p_value_text(self.p_value, self.permutations)
        return f"The {what} {verdict} between {sides} ({size}, {chance})."

    @property
    def method(self) -> str:
        """How the difference was tested."""
        statistic = "KS distance between mean CDFs" if self.of_laws else "difference of means"
        return (
            f"The {statistic} of {self.graphs[0]:,} and {self.graphs[1]:,} independent graphs was "
            f"held against {self.permutations:,} random reassignments of whole graphs to the sides."
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the fields and the sentences as plain data."""
        return super().to_dict() | {"finding": self.finding, "method": self.method}


@dataclass(frozen=True)
class NetworkDifference(Result):
    """How far apart two networks are. Two single graphs give no valid p-value.

    Attributes
    ----------
    names : tuple of str
        The two networks.
    measure : str
        Which degrees were compared.
    nodes, means, sds, largest : tuple
        Each network's number of nodes, and the mean, standard deviation and maximum of its degrees.
    ks : float
        The largest gap between their CDFs.
    ks_degree : int
        The degree at which that gap lies.
    table : polars.DataFrame
        Each side's share of nodes with each `degree` or more.
    quantiles : polars.DataFrame
        Each side's degree at each `share`.
    distance : float
        How far apart all their traits are, where 1 is the usual variation within a kind of real
        network. It is NaN if the largest component of either has under 15 nodes.
    differing : tuple of str
        The traits in which they differ most.

    See Also
    --------
    compare_networks : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.compare_networks([(0, 1), (1, 2), (2, 3)], [(0, 1), (0, 2), (0, 3)]).largest
    (2, 3)
    """

    view = "two_sample"

    names: tuple[str, str]
    measure: str
    nodes: tuple[int, int]
    means: tuple[float, float]
    sds: tuple[float, float]
    largest: tuple[int, int]
    ks: float
    ks_degree: int
    table: "pl.DataFrame"
    quantiles: "pl.DataFrame"
    distance: float = math.nan
    differing: tuple[str, ...] = ()


def compare_models(
    a: Model | str,
    b: Model | str,
    *,
    measure: str | Callable[[Graph], float] = "degree",
    replicates: int = 30,
    permutations: int = _PERMUTATIONS,
    rng: Seed = None,
    executor: Executor | None = None,
) -> ModelDifference:
    """Test whether two models differ, by permuting `replicates` whole graphs drawn from each.

    Beyond sampling and measuring, the test takes O(permutations * replicates * distinct degrees)
    time.

    Parameters
    ----------
    a, b : Model or str
        The models, or their specs.
    measure : str or callable, default "degree"
        "degree", "in_degree" or "out_degree" for that distribution, or else the name of a measure
        or a function of a graph.
    replicates : int, default 30
        Graphs to draw from each model, at least 4.
    permutations : int, default 1999
        Random reassignments of the graphs to the two sides.
    rng : int or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to draw the graphs, in place of the local threads.

    Returns
    -------
    ModelDifference
        The size of the difference and its p-value.

    See Also
    --------
    compare_samples : The same test on what has already been measured.
    compare_networks : The degrees of two single networks.
    compare : One network against models.

    Examples
    --------
    >>> compare_models("ba:n=1000,m=2", "ba:n=1000,m=2,offset=1", rng=1).p_value
    0.0005
    """
    models = as_model(a), as_model(b)
    if not callable(measure) and measure not in _DEGREES:
        OneOf((*_DEGREES, *registered_measures()))("measure", measure)
    Whole(4)("replicates", replicates)  # With fewer, no p-value can be below 0.05.
    Whole(1, 10**7)("permutations", permutations)
    *streams, for_test = as_generator(rng).spawn(3)
    first, second = (
        Runs.of(model, replicates, stream).map(partial(_summary, measure), 1, executor)
        for model, stream in zip(models, streams, strict=True)
    )
    found = compare_samples(first, second, permutations=permutations, rng=for_test)
    name = measure if isinstance(measure, str) else getattr(measure, "__name__", "measure")
    title = name if callable(measure) or name in _DEGREES else measure_named(name).title
    return replace(found, names=(models[0].spec, models[1].spec), measure=title)


def compare_samples(
    a: Iterable[ArrayLike],
    b: Iterable[ArrayLike],
    *,
    names: tuple[str, str] = ("a", "b"),
    measure: str | None = None,
    permutations: int = _PERMUTATIONS,
    rng: Seed = None,
) -> ModelDifference:
    """Run the test of `compare_models` on what has already been measured.

    Parameters
    ----------
    a, b : iterable of array_like
        For each independent graph, either one number or its degree histogram, as from
        ``np.bincount(degrees)``. Numbers that are NaN are left out.
    names : tuple of str, default ("a", "b")
        What to call the two sides.
    measure : str, optional
        What to call the values.
    permutations : int, default 1999
        Random reassignments of the graphs to the two sides.
    rng : int or numpy.random.Generator, optional
        The source of randomness.

    Returns
    -------
    ModelDifference
        The size of the difference and its p-value.

    See Also
    --------
    compare_models : Draw and measure the graphs too.

    Examples
    --------
    >>> compare_samples([1, 2, 3, 4], [1, 2, 3, 4], rng=1).p_value
    1.0
    """
    import polars as pl

    permutations = Whole(1, 10**7)("permutations", permutations)
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"names must be two names; got {names!r}")
    if not isinstance(measure, str | None):
        raise ValueError(f"measure must be a name for the values; got {measure!r}")
    left, right = ([np.asarray(item, float) for item in side] for side in (a, b))
    items = left + right
    if min(len(left), len(right)) < 2 or {item.ndim for item in items} not in ({0}, {1}):
        raise ValueError("a and b must both hold 2 or more numbers, or both 2 or more histograms")
    first, error = np.arange(len(items)) < len(left), math.nan
    if of_laws := items[0].ndim == 1:
        if not all(np.isfinite(h).all() and (h >= 0).all() and h.any() for h in items):
            raise ValueError("a histogram must hold counts of nodes: none negative, and not all 0")
        k, counts = _aligned(items)
        values = _ccdfs(counts)
        table = {"degree": k, "a": values[first].mean(axis=0), "b": values[~first].mean(axis=0)}
    else:
        values = np.array(items)
        if np.isinf(values).any():
            raise ValueError("values must be finite or NaN; an infinite one has no mean to compare")
        table = {"side": np.where(first, "a", "b"), "value": values}
        first, values = first[~np.isnan(values)], values[~np.isnan(values), None]
    graphs = int(first.sum()), int((~first).sum())
    statistic = threshold = p_value = math.nan
    if min(graphs) >= 2:
        values = values - values[0]
        gaps = values[first].mean(axis=0) - values[~first].mean(axis=0)
        statistic = float(abs(gaps).max() if of_laws else gaps[0])
        null = _permuted(values, graphs[0], permutations, as_generator(rng))
        threshold, p_value = float(np.quantile(null, 0.95)), standing(abs(statistic), null).p_upper
        if not of_laws:
            error = math.sqrt(
                sum(values[side].var(ddof=1) / side.sum() for side in (first, ~first))
            )
    return ModelDifference(
        (str(names[0]), str(names[1])),
        measure or ("degree" if of_laws else "value"),
        graphs,
        statistic,
        error,
        threshold,
        p_value,
        permutations,
        pl.DataFrame(table),
    )


def degree_difference(graphs: tuple[Graph, Graph], measure: Degree) -> NetworkDifference:
    """Give the KS distance and the quantiles of two networks' degrees, in O(n + E) time."""
    import polars as pl

    measure = OneOf(_DEGREES)("measure", measure)
    nodes = graphs[0].n_nodes, graphs[1].n_nodes
    if not (n := min(nodes)):
        raise NotApplicableError(
            f"both networks must have nodes; got {nodes[0]:,} and {nodes[1]:,}"
        )
    a, b = (np.bincount(_degrees(graph, measure)) for graph in graphs)
    k, counts = _aligned([a, b])
    ccdfs, means = _ccdfs(counts), counts @ k / nodes
    sds = np.sqrt((counts * (k - means[:, None]) ** 2).sum(axis=1) / nodes)
    gaps = abs(ccdfs[0] - ccdfs[1])
    # Geometric towards the top, where heavy tails differ, down to the smaller network's last node.
    ranks = np.concatenate([n**_STEPS, 1 + (n - 1) * _STEPS])
    shares = 1 - (np.unique(ranks.round())[::-1] - 0.5) / n
    quantiles = [k[np.searchsorted(1 - ccdf, shares) - 1] for ccdf in ccdfs]
    return NetworkDifference(
        names=(graphs[0].provenance.source or "first", graphs[1].provenance.source or "second"),
        measure=measure,
        nodes=nodes,
        means=tuple(means.tolist()),
        sds=tuple(sds.tolist()),
        largest=(len(a) - 1, len(b) - 1),
        ks=float(gaps.max()),
        ks_degree=int(k[max(gaps.argmax() - 1, 0)]),
        table=pl.DataFrame({"degree": k, "a": ccdfs[0], "b": ccdfs[1]}),
        quantiles=pl.DataFrame({"share": shares, "a": quantiles[0], "b": quantiles[1]}),
    )


def _degrees(graph: Graph, kind: str) -> Int64s:
    if kind == "degree":
        return degrees(graph)
    if not graph.directed:
        raise ValueError(f"measure must be degree for an undirected network; got {kind!r}")
    return getattr(graph.simplified(directed=True), f"{kind}s")


def _summary(measure: str | Callable[[Graph], float], graph: Graph, rng: Seed) -> ArrayLike:
    if callable(measure):
        if np.ndim(value := measure(graph)):
            raise ValueError(f"measure must give one number a graph; got shape {np.shape(value)}")
        return float(value)
    if measure in _DEGREES:
        return np.bincount(_degrees(graph, measure))
    return evaluate(graph, [measure], rng=rng)[measure]


def _aligned(histograms: Sequence[Array]) -> tuple[Int64s, Floats]:
    """The degrees that occur at all, and each graph's number of nodes with each."""
    seen = np.zeros(max(map(len, histograms)), bool)
    for histogram in histograms:
        seen[: len(histogram)] |= histogram > 0
    k = np.flatnonzero(seen)
    require_memory(24 * len(k) * len(histograms), f"comparing {len(histograms):,} histograms")
    counts = np.zeros((len(histograms), len(k)))
    for row, histogram in zip(counts, histograms, strict=True):
        own = k[k < len(histogram)]
        row[: len(own)] = histogram[own]
    return k, counts


def _ccdfs(counts: Floats) -> Floats:
    at_least = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
    return at_least / at_least[:, :1]


def _permuted(values: Floats, first: int, count: int, rng: np.random.Generator) -> Floats:
    """The largest gap between the means of `first` random rows and of the rest, `count` times."""
    block, total = max(1, _NUMBERS_AT_ONCE // max(values.shape)), values.sum(axis=0)
    gaps = []
    for done in range(0, count, block):
        # Picking the rows with the least random keys is several times faster than shuffling.
        keys = rng.random((min(block, count - done), len(values)))
        sums = np.less(keys, np.partition(keys, first)[:, first, None], out=keys) @ values
        gaps.append(abs(sums / first - (total - sums) / (len(values) - first)).max(axis=1))
    return np.concatenate(gaps)
