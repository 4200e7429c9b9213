"""What a comparison can afford: how many samples, and whether their distances are exact.

Work is counted in visits to a node or an arc, of which a core makes about 10^9 a second. The
costs were timed with benchmarks/jobs.
"""

import math
from collections.abc import Collection, Sequence

from netogeny.core.graph import Graph
from netogeny.core.primitives.lanes import LANES
from netogeny.core.significance import affordable
from netogeny.measures.paths.distances import affordable_sources, exact_work
from netogeny.measures.summary import DISTANCE_WORK
from netogeny.models.base import Model
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES, NORMAL_EDGES
from netogeny.nulls.runs import sampling_cost

# The measures that search from many nodes. All but the diameter can sample their sources.
DISTANCES = ("mean_distance", "directed_mean_distance", "diameter")

# All default samples together, and drawing and measuring one edge of a sample.
_WORK, _WORK_AN_EDGE = 4e10, 450
# The most that exact distances may take in one sample.
_EXACT_WORK_A_SAMPLE = 2e7
# Passes over a random graph: to search it from one batch of sources, and to spend on sampled ones.
_USUAL_PASSES, _SAMPLED_PASSES = 10, 40
# A search by lengths or along arcs takes so many passes for each source. Where sources are sampled,
# a random graph gets the first number of them, and the network the second.
_ROUTE_PASSES, _ROUTE_SOURCES = 5, (32, 512)
# The default number of samples where work is no object, which gives p-values down to 0.01, and the
# fewest whose spread says anything.
_MOST_SAMPLES, _FEWEST_SAMPLES = 199, 4


class Cost:
    """The cost of taking the measures `names` on samples of some models.

    Distances are `routed` if they follow lengths or arcs. They are `dear` if exact ones would take
    too long, and then mean distances come from sampled sources.
    """

    def __init__(
        self, graph: Graph, models: Collection[Model], names: Sequence[str] | None, routed: bool
    ) -> None:
        self._graph, self._models, self._routed = graph, models, routed
        searched = names is None or set(DISTANCES) & set(names)
        exactly = "diameter" in (names or ())
        self._searches = [
            search_work(model, graph, exactly, routed) if searched else 0 for model in models
        ]
        self.dear = bool(max(self._searches) > _EXACT_WORK_A_SAMPLE)

    def samples(self, names: Sequence[str], brief: bool) -> int:
        """Give the default number of samples.

        If `brief`, it takes half the work, and a tenth once there are samples enough to rank.
        """
        each = 0.0
        for model, search in zip(self._models, self._searches, strict=True):
            sampled = _EXACT_WORK_A_SAMPLE
            if self._routed:
                sampled = _ROUTE_PASSES * _ROUTE_SOURCES[0] * _size(model)
            each += sample_work(model, names)
            for name in set(DISTANCES) & set(names):
                each += sampled if self.dear and name != "diameter" else search
        fewest = _FEWEST_SAMPLES if self._graph.n_edges >= NORMAL_EDGES else ENOUGH_FOR_TWO_SIDES
        if not brief:
            return affordable(_WORK, each, fewest, _MOST_SAMPLES)
        most = affordable(_WORK / 10, each, ENOUGH_FOR_TWO_SIDES, _MOST_SAMPLES // 2)
        return affordable(_WORK / 2, each, fewest, most)

    def work_a_sample(self, model: Model) -> float:
        """Give the work that the mean distance of one sample may take."""
        return _SAMPLED_PASSES * _size(model) if self.dear else math.inf


def source_count(graph: Graph, work: float, routed: bool) -> int | None:
    """Say how many sources `work` pays for, or None for all. The network gets `DISTANCE_WORK`."""
    observed = work == DISTANCE_WORK
    if not routed:
        return None if work == math.inf else affordable_sources(graph, work, (1 + observed) * LANES)
    exact = _ROUTE_PASSES * graph.n_nodes * (graph.n_nodes + 2 * graph.n_edges)
    sources = _ROUTE_SOURCES[observed]
    return None if exact <= work or graph.n_nodes <= sources else sources


def search_work(model: Model, graph: Graph, exactly: bool, routed: bool = False) -> float:
    """Give the work of exact distances in one sample, or a low estimate if that is too much."""
    # A projection's null has only a loose bound on its edges, and the network's own size.
    size = graph.n_nodes + 2 * graph.n_edges if model.n_nodes == graph.n_nodes else _size(model)
    if routed:
        return _ROUTE_PASSES * model.n_nodes * size
    if model.n_nodes <= 2 * LANES:
        return 0
    least = _USUAL_PASSES * model.n_nodes / LANES * size
    # Long chains are searched a hundred times more slowly than a small world: only a try tells.
    if least > _EXACT_WORK_A_SAMPLE and not exactly:
        return least
    return max(least, exact_work(model.sample(rng=0)))


def sample_work(model: Model, names: Sequence[str]) -> float:
    """Give the work of drawing and measuring one graph, distances aside."""
    return sampling_cost(model) + _WORK_AN_EDGE * (1 + ("modularity" in names)) * _size(model) / 2


def _size(model: Model) -> float:
    return model.n_nodes + 2 * model.expected_edges
