"""Random graphs with given degrees."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Number, OneOf, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.phrases import listed
from netogeny.core.primitives.draws import shuffled
from netogeny.core.types import Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.projection import onto_first_side, projection_size
from netogeny.models.base import Model
from netogeny.models.registry import register_model
from netogeny.models.rewiring.constraints import checked_keep, kept_text
from netogeny.models.rewiring.degree_sequences import (
    amounts,
    degree_sequence,
    havel_hakimi,
    is_graphical,
    kleitman_wang,
    shown,
)
from netogeny.models.rewiring.edge_values import shuffled_attributes
from netogeny.models.rewiring.mixing import Mixing
from netogeny.models.rewiring.swaps import (
    SWAPS_PER_EDGE,
    USUAL_SWAPS_PER_EDGE,
    Rewiring,
    Sampler,
    edge_pools,
    rewiring_of,
    simple_start,
    with_pools,
)
from netogeny.models.static.branching import Branching
from netogeny.models.static.degree_laws import DegreeLaw, Poisson, Tabled, discrete_law
from netogeny.models.static.theory import DegreeTheory
from netogeny.models.theory import Theory

_METHODS = OneOf(("uniform", "stubs", "erased"))


@register_model("configuration", "configuration")
@dataclass(frozen=True, eq=False)
class Configuration(Model):
    """A random graph with given degrees, or with degrees drawn from a law.

    Give `degrees`; or `n` with one of `alpha`, `c` and `law`; or a network as `start`, which is
    what `fit` does; or use `of_directed` or `of_bipartite`. With `start`, samples keep its
    direction, sides and node attributes, and its edge attributes are shuffled over their edges. If
    it is a projection and only degrees are kept, the bipartite network behind it is rewired and
    projected again. A sample takes O(n + E) time, times `swaps_per_edge` if uniform.

    Parameters
    ----------
    degrees : array_like of int, optional
        The degree of each node.
    method : {"uniform", "stubs", "erased"}, default "uniform"
        "uniform" makes every simple graph equally likely, by edge swaps. "stubs" pairs edge ends
        at random, loops and repeats included. "erased" then drops those, and counts them in the
        sample's `provenance`.
    n : int, optional
        The number of nodes, with a degree law.
    alpha : float, optional
        The exponent of power-law degrees.
    kmin : int, default 1
        The smallest power-law degree.
    c : float, optional
        The mean of Poisson degrees.
    law : frozen discrete SciPy distribution, optional
        Any other degree law.
    kmax : int, optional
        The largest degree of a law. The default is ``n - 1``.
    swaps_per_edge : float, optional
        Swaps to attempt for each edge. By default a trial run finds how many it takes to mix.
    start : GraphLike, optional
        The network whose degrees are kept. It is stored as a simple graph.
    keep : str or sequence of str, optional
        What else of `start` is kept, as in `rewire`.
    weight : str, optional
        The edge attribute that is summed over repeated edges, and whose strengths can be kept.
    groups : str, array_like or mapping, optional
        The groups that ``keep="groups"`` keeps. By default they are communities.

    See Also
    --------
    rewire : Draw one such graph from a network.
    ChungLu : Keep degrees only on average.

    References
    ----------
    .. [1] B. K. Fosdick, D. B. Larremore, J. Nishimura and J. Ugander, Configuring random graph
       models with fixed degree sequences, SIAM Review 60, 315 (2018).

    Examples
    --------
    >>> Configuration([3, 3, 2, 2, 1, 1]).sample(rng=1).degrees.tolist()
    [3, 3, 2, 2, 1, 1]
    >>> round(Configuration(n=10**6, c=2).theory.giant_fraction, 6)
    0.796812
    """

    borrows = "degrees"

    degrees: Annotated[Any, "degree of each node, as in 3/2/2/1"] = None
    method: Annotated[str, _METHODS, "how edge ends are joined"] = "uniform"
    _: KW_ONLY
    n: Annotated[int | None, Whole(1, MAX_NODES), "number of nodes, with a degree law"] = None
    alpha: Annotated[float | None, Number(1, above=True), "exponent of power-law degrees"] = None
    kmin: Annotated[int, Whole(1, MAX_NODES), "smallest power-law degree"] = 1
    c: Annotated[float | None, Number(0, MAX_NODES), "mean of Poisson degrees"] = None
    law: Annotated[Any, "any discrete distribution (Python only)"] = None
    kmax: Annotated[int | None, Whole(0), "largest degree of a law; n - 1 if unset"] = None
    swaps_per_edge: Annotated[
        float | None, SWAPS_PER_EDGE, "attempts; if unset, 10 or as many as mix"
    ] = None
    start: Annotated[Any, "network whose degrees are kept (Python only)"] = field(
        default=None, repr=False
    )

    keep: Annotated[Any, "what else of start is kept, as in rewire (Python only)"] = ()
    weight: Annotated[str | None, "edge attribute of start with strengths (Python only)"] = None
    groups: Annotated[Any, "groups of start to keep (Python only)"] = field(
        default=None, repr=False
    )

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.start is not None:
            keep = checked_keep(self.keep, start := as_graph(self.start))
            start = simple_start(start, keep, self.weight)
            if self.degrees is not None and not np.array_equal(self.degrees, start.degrees):
                raise ValueError("degrees must be those of start, if both are given")
            vars(self).update(start=start, degrees=start.degrees, keep=keep)
        sources = ("degrees", "alpha", "c", "law")
        given = [name for name in sources if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError(
                "configuration needs degrees, or n and one of alpha, c and law; "
                f"got {listed(given) or 'none of them'}"
            )
        from_law = self.degrees is None
        for name, stray, needed in (
            ("n", self.n is not None and not from_law, "a degree law"),
            ("kmax", self.kmax is not None and not from_law, "a degree law"),
            ("kmin", self.kmin != 1 and self.alpha is None, "alpha"),
            ("swaps_per_edge", self.swaps_per_edge is not None and not self._swaps, "uniform"),
            ("keep", self.keep and not self._swaps, "uniform"),
            ("keep", self.keep and self.start is None, "start, a network"),
            ("weight", self.weight is not None and self.start is None, "start, a network"),
            ("groups", self.groups is not None and "groups" not in self.keep, "keep='groups'"),
        ):
            if stray:
                raise ValueError(f"{name} goes only with {needed}; got {getattr(self, name)}")
        if from_law:
            _ = self._law
        elif self.keep:
            vars(self)["title"] = f"configuration ({kept_text(self.keep)})"
        elif self._origin is not None:
            vars(self)["title"] = "projected bipartite configuration"
        elif self.start is None:
            vars(self)["degrees"] = degree_sequence("degrees", self.degrees)
            if self._swaps and not is_graphical(self.degrees):
                raise ValueError(
                    f"no simple graph has the degrees {shown(self.degrees)}; "
                    "method=stubs allows loops and repeats, and method=erased drops them"
                )

    @classmethod
    def of_directed(cls, out_degrees: ArrayLike, in_degrees: ArrayLike, **options: Any) -> Self:
        """Keep each node's out- and in-degree. Some simple graph must have them."""
        sent = amounts("out_degrees", out_degrees, whole=True)
        received = amounts("in_degrees", in_degrees, whole=True)
        if len(sent) != len(received):
            raise ValueError(f"in_degrees must have {len(sent):,} entries; got {len(received):,}")
        edges = _arcs(sent, received, f"out-degrees {shown(sent)} and in-degrees {shown(received)}")
        return cls(start=Graph(len(sent), edges, directed=True), **options)

    @classmethod
    def of_bipartite(cls, first: ArrayLike, second: ArrayLike, **options: Any) -> Self:
        """Keep the degrees on each of two sides. Some simple graph must have them."""
        a, b = amounts("first", first, whole=True), amounts("second", second, whole=True)
        named = f"degrees {shown(a)} on one side and {shown(b)} on the other"
        edges = _arcs(np.append(a, 0 * b), np.append(0 * a, b), named)
        sides = np.arange(len(a) + len(b)) >= len(a)
        return cls(start=Graph(len(sides), edges, sides=sides), **options)

    @cached_property
    def _law(self) -> DegreeLaw:
        from netogeny.tails.power_law import PowerLaw

        if self.n is None:
            raise ValueError("configuration needs n, the number of nodes, with a degree law")
        if self.kmax is not None:
            Whole(0, self.n - 1)("kmax", self.kmax)
        if self.alpha is not None:
            Whole(1, self.n - 1 if self.kmax is None else self.kmax)("kmin", self.kmin)
            return DegreeLaw(PowerLaw(self.alpha, self.kmin), self.n, self.kmax)
        if self.c is not None:
            return DegreeLaw(Poisson(Number(0, self.n - 1)("c", self.c)), self.n, self.kmax)
        return DegreeLaw(discrete_law("law", self.law), self.n, self.kmax)

    @property
    def _swaps(self) -> bool:
        return self.method == "uniform"

    @property
    def _origin(self) -> Graph | None:
        return None if self.start is None or self.keep else self.start.projected_from

    @property
    def description(self) -> str:
        """The samples' name in a sentence, such as "random networks with the same degrees"."""
        if self.keep == ("edges",):
            return "copies of the network with shuffled weights"
        if self._origin is not None:
            return "projections of random bipartite networks with the same degrees"
        sides = "" if self.start is None or self.start.sides is None else "bipartite "
        return f"random {sides}networks with the same {kept_text(self.keep)}"

    @property
    def n_nodes(self) -> int:
        return self.n or len(self.degrees)

    @property
    def expected_edges(self) -> float:
        if self.n is not None:
            return self.n * self._law.mean / 2
        if self._origin is not None:
            return projection_size(self._origin)[1]
        return int(self.degrees.sum()) // 2

    @property
    def sampling_work(self) -> float:
        """About how many swaps one sample attempts, to set a budget by."""
        if not self._swaps:
            return self.expected_edges
        if self.n is not None:
            return self.expected_edges * (self.swaps_per_edge or USUAL_SWAPS_PER_EDGE)
        return self._rewiring.work

    def mixing(self) -> Mixing:
        """Show, by one trial run that is kept, that the swap chain forgets its start."""
        if not self._swaps:
            raise ValueError(f"only method=uniform has a chain to mix; got method={self.method}")
        require_graph_fits(self.n_nodes, self.expected_edges, "a trial run")
        return self._chain(np.random.default_rng(0)).mixing

    @property
    def theory(self) -> Theory:
        if self.keep:
            return Theory()
        if self.n is not None:
            return DegreeTheory.of(self.n, *self._law.limit())
        k, sides, warning = self.degrees, None, None
        if not len(k):
            raise NotApplicableError("a network with no nodes has no theory")
        if self.start is not None:
            sides = self.start.sides
            if self.start.directed:
                warning = "The formulas ignore direction, which the simulation keeps."
            if self._origin is not None:
                warning = (
                    "The formulas ignore the groups behind a projection; the simulation does not."
                )
        law, mean, variance = Tabled(np.bincount(k) / len(k)), float(k.mean()), float(k.var())
        return DegreeTheory.of(len(k), law, Branching.of(k, sides), mean, variance, warning)

    def misfit(self, graph: Graph) -> str | None:
        return super().misfit(graph) if self.start is None else None

    def _sample(self, rng: np.random.Generator) -> Graph:
        graph = self._chain(rng).sample(rng) if self._swaps else self._matching(rng)
        if self._origin is not None:
            graph = onto_first_side(graph)
            # A projection makes its own weights. Attributes that were added to it are shuffled.
            if self.start.edge_attributes.keys() - graph.edge_attributes.keys():
                added = shuffled_attributes(self.start, graph.n_edges, rng)
                return graph.with_attributes(edges=added | dict(graph.edge_attributes))
            return graph
        return graph.simplified(directed=True) if self.method == "erased" else graph

    def _chain(self, rng: np.random.Generator) -> Sampler:
        if self.n is None:
            return self._rewiring
        degrees = self._law.draw(rng, graphical=True)
        return Rewiring(Graph(self.n, havel_hakimi(degrees)), self.swaps_per_edge)

    @cached_property
    def _rewiring(self) -> Sampler:
        start = self._origin or self.start or Graph(self.n_nodes, havel_hakimi(self.degrees))
        return rewiring_of(start, self.keep, self.weight, self.groups, self.swaps_per_edge)

    def _matching(self, rng: np.random.Generator) -> Graph:
        if (start := self._origin or self.start) is None:
            k = self.degrees if self.n is None else self._law.draw(rng, graphical=False)
            stubs = np.arange(len(k), dtype=np.int32).repeat(k)
            return Graph(len(k), shuffled(stubs, rng).reshape(-1, 2))
        if not start.directed and start.sides is None:
            return with_pools(start, [shuffled(start.edges.reshape(-1), rng).reshape(-1, 2)], rng)
        pools = edge_pools(start)
        return with_pools(
            start, [np.column_stack([e[:, 0], shuffled(e[:, 1], rng)]) for e in pools], rng
        )

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls(start=graph)

    def __getstate__(self) -> dict[str, Any]:
        _ = self.sampling_work  # Run the trial here once, rather than in every task it is sent to.
        return vars(self)


def _arcs(sent: Int64s, received: Int64s, named: str) -> Int32s:
    if sent.sum() != received.sum():
        raise ValueError(
            f"the {named} must have equal sums; got {sent.sum():,} and {received.sum():,}"
        )
    if (edges := kleitman_wang(sent, received)) is None:
        raise ValueError(f"no simple graph has the {named}")
    return edges
