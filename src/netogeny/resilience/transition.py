"""The birth of the giant component in G(n, p)."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Number, Whole
from netogeny.core.limits import MAX_NODES, graph_bytes, require_memory
from netogeny.core.parallel import replicate
from netogeny.core.phrases import counted, number, percent
from netogeny.core.primitives.draws import shuffled_edges
from netogeny.core.result import Result
from netogeny.core.types import Floats, Seed
from netogeny.models.static.erdos_renyi import ErdosRenyi
from netogeny.models.static.theory import poisson_branching
from netogeny.nulls.runs import SAMPLES
from netogeny.nulls.trials import estimate
from netogeny.resilience.removal import two_largest_as_edges_arrive

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class PhaseTransition(Result):
    """The two largest components of G(n, p) against its mean degree.

    Attributes
    ----------
    nodes, samples : int
        The size of the random graphs, and their number.
    peak : float
        The mean degree at which the second-largest component is largest on average.
    table : polars.DataFrame
        For each ``mean_degree``, the mean shares of the nodes in the ``giant`` and ``second``
        components, their standard errors, and the ``theory`` S = 1 - exp(-cS).
    finding : str
        What was found.

    See Also
    --------
    phase_transition : Makes this result.

    Examples
    --------
    >>> phase_transition(100, mean_degrees=[0, 2], rng=1).table["mean_degree"].to_list()
    [0.0, 2.0]
    """

    view = "robustness"

    nodes: int
    samples: int
    peak: float
    table: "pl.DataFrame"
    finding: str


def phase_transition(
    n: int = 10_000,
    *,
    mean_degrees: ArrayLike | None = None,
    samples: int = 10,
    rng: Seed = None,
    executor: Executor | None = None,
) -> PhaseTransition:
    """Follow the two largest components of a random graph of `n` nodes as it gains edges.

    A giant component is born at mean degree 1 [1]_. One growing graph serves for all the mean
    degrees, so each point is exactly G(n, p) but neighbouring points are correlated, and a sample
    takes O(n + E) time in all.

    Parameters
    ----------
    n : int
        The number of nodes.
    mean_degrees : array-like, optional
        Where to look. The default is 101 values from 0 to 4.
    samples : int
        The number of graphs to average over.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to do the runs, in place of the threads of this process.

    Returns
    -------
    PhaseTransition
        The sizes of the two components, beside theory.

    See Also
    --------
    percolate : The same transition as a given network loses nodes or edges.

    References
    ----------
    .. [1] P. Erdős and A. Rényi, Publ. Math. Inst. Hung. Acad. Sci. 5, 17-61 (1960).

    Examples
    --------
    >>> phase_transition(1000, mean_degrees=[2], rng=1).table["theory"].round(4).to_list()
    [0.7968]
    """
    import polars as pl

    n, samples = Whole(2, MAX_NODES)("n", n), SAMPLES("samples", samples)
    given = np.linspace(0, min(4, n - 1), 101) if mean_degrees is None else mean_degrees
    if not len(c := np.unique(np.asarray(given, float))):
        raise ValueError("mean_degrees must hold at least one value")
    for end in (c[0], c[-1]):
        Number(0, n - 1)("mean_degrees", end)
    require_memory(64 * samples * len(c), f"{samples:,} samples at {len(c):,} mean degrees")
    runs = replicate(
        partial(_grow, ErdosRenyi(n, c=c[-1]), c / (c[-1] or 1)),
        samples,
        rng,
        executor=executor,
        label="Growing random graphs",
        memory=graph_bytes(n, n * c[-1] / 2),
    )
    (giant, second), (giant_error, second_error) = estimate(runs)
    theory = poisson_branching(1).giant(c)  # Keeping each edge with "chance" c gives mean c.
    table = pl.DataFrame(
        {
            "mean_degree": c,
            "giant": giant,
            "giant_error": giant_error,
            "second": second,
            "second_error": second_error,
            "theory": theory,
        }
    )
    peak = float(c[second.argmax()])
    finding = (
        f"In {counted(samples, 'random graph')} of {n:,} nodes, the second-largest component peaks "
        f"at mean degree {number(peak, 3)}; theory puts the birth of the giant component at 1. "
        f"At mean degree {number(float(c[-1]), 3)} the largest holds {percent(giant[-1])} of the "
        f"nodes, against {percent(theory[-1])} predicted."
    )
    return PhaseTransition(n, samples, peak, table, finding)


def _grow(densest: ErdosRenyi, shares: Floats, rng: np.random.Generator) -> Floats:
    edges = shuffled_edges(densest.sample(rng=rng).edges, rng)
    present = np.cumsum(rng.multinomial(len(edges), np.diff(shares, prepend=0)))
    sizes = two_largest_as_edges_arrive(densest.n, edges)
    return np.array([size[present] for size in sizes]) / densest.n
