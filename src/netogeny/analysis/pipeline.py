"""The main job: every question asked of one network, within one budget."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netogeny import __version__
from netogeny.analysis import narrative
from netogeny.core.checks import OneOf, Whole
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import named_stream, parallel_map
from netogeny.core.progress import stage
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import GraphLike, Seed
from netogeny.drawing.picture import Drawing, draw, is_drawable
from netogeny.growth.attachment import AttachmentKernel, attachment_kernel
from netogeny.growth.history_summary import HistorySummary, history_summary
from netogeny.io.convert import as_graph
from netogeny.links.prediction import LinkPrediction, predict_links
from netogeny.measures.clustering import clustering_by_degree
from netogeny.measures.communities import best_modularity, communities
from netogeny.measures.degrees import degree_sd
from netogeny.measures.paths.distances import Distances, affordable_sources, distances
from netogeny.measures.projection import with_sides
from netogeny.measures.summary import Measures, measure
from netogeny.mechanisms.identification import identify_briefly
from netogeny.mechanisms.ranking import Identification
from netogeny.models.static.configuration import Configuration
from netogeny.nulls import comparison as comparing
from netogeny.nulls.degree_nulls import measure_nulls, null_count
from netogeny.nulls.small_world import SmallWorld
from netogeny.resilience.percolation import Percolation, percolate
from netogeny.structure.attributes import telling_attributes
from netogeny.structure.community_test import CommunityStructure, judge_communities
from netogeny.structure.homophily import Homophily, homophily
from netogeny.structure.motif_profile import (
    MotifProfile,
    affordable_size,
    judge_motifs,
    motif_counts,
)
from netogeny.tails.analysis import TailAnalysis, analyze_tail

if TYPE_CHECKING:
    import polars as pl

SECTIONS = (
    *("tail", "comparison", "communities", "motifs", "homophily", "robustness"),
    *("history", "attachment", "links", "identification", "drawing"),
)

_MOST_STRUCTURE_SAMPLES, _MOST_ATTRIBUTES = 39, 3
_PROFILE_WORK, _MOTIF_WORK = 5e8, 1e9


class Profile(NamedTuple):
    """The curves of one graph that a report overlays."""

    distances: Distances
    clustering: "pl.DataFrame"


@dataclass(frozen=True)
class Analysis(Result):
    """What kind of network this is. Each part is the result of the function of its name.

    A part that does not apply is None, and one that could not be computed has its reason in
    `problems`. `profiles` holds the distance distribution and clustering by degree of the network
    ("observed") and of one graph with its degrees ("rewired").
    """

    view = "analysis"

    seed: int
    version: str
    measures: Measures
    bipartite: bool
    tail: TailAnalysis | None = None
    comparison: comparing.Comparison | None = None
    small_world: SmallWorld | None = None
    communities: CommunityStructure | None = None
    motifs: MotifProfile | None = None
    homophily: tuple[Homophily, ...] = ()
    robustness: Percolation | None = None
    history: HistorySummary | None = None
    attachment: AttachmentKernel | None = None
    links: LinkPrediction | None = None
    identification: Identification | None = None
    problems: dict[str, str] = field(default_factory=dict)
    profiles: dict[str, Profile] = field(default_factory=dict, repr=False)
    drawing: Drawing | None = field(default=None, repr=False)

    @property
    def findings(self) -> list[str]:
        """The main findings, as plain sentences."""
        return narrative.findings(self)

    @property
    def methods(self) -> str:
        """A methods paragraph for a paper, with the seed and the version."""
        return narrative.methods(self)

    @property
    def references(self) -> list[str]:
        """The sources of the methods that were used."""
        return narrative.references(self)

    @property
    def table(self) -> "pl.DataFrame":
        """The comparison's table, or else the measures."""
        return (self.comparison or self.measures).table

    def to_dict(self) -> dict[str, Any]:
        words = {"methods": self.methods, "references": self.references}
        return {"findings": self.findings, **super().to_dict(), **words}


def analyze(
    graph: GraphLike, *, samples: int | None = None, skip: Collection[str] = (), rng: Seed = None
) -> Analysis:
    """Say what kind of network this is, and what process could have made it.

    The work adapts to the size of the network, from seconds to a few minutes at ten million
    edges, and each part says how many samples it drew.

    Parameters
    ----------
    samples
        Graphs to draw from each null model. The default is 99, and fewer on large networks.
    skip
        Parts to leave out, which changes no other part: tail, comparison, communities, motifs,
        homophily, robustness, history, attachment, links, identification, drawing.
    rng
        The result's `seed` repeats it, whatever was passed here.
    """
    given = with_sides(as_graph(graph))
    graph = given.simple
    skip = {OneOf(SECTIONS)("skip", name) for name in ([skip] if isinstance(skip, str) else skip)}
    samples = samples if samples is None else Whole(2, 10**6)("samples", samples)
    seed = rng if isinstance(rng, int | np.integer) else as_generator(rng).integers(10**9)
    work = _Work(given, Whole(0)("rng", seed), samples, skip)
    with stage("Measuring"):
        measures = measure(graph, rng=named_stream(work.seed, "measures"))
    if graph.n_edges:
        work.run(measures)
    return Analysis(work.seed, __version__, measures, graph.sides is not None, **work.parts)


class _Work:
    """The parts of one analysis as they are computed, each on its own random stream."""

    def __init__(self, given: Graph, seed: int, samples: int | None, skip: set[str]) -> None:
        self.given, self.graph, self.seed, self.samples = given, given.simple, seed, samples
        self.wanted = set(SECTIONS) - skip
        if given.times is None and given.births is None:
            self.wanted -= {"history", "attachment"}
        if not is_drawable(self.graph):
            self.wanted -= {"drawing"}
        self.null = Configuration.fit(self.graph)
        self.parts: dict[str, Any] = {"problems": {}}

    def run(self, measures: Measures) -> None:
        graph = self.graph
        size = affordable_size(graph, _MOTIF_WORK)
        # These have little to spread over threads, so they run beside one another.
        serial: dict[str, Callable[..., Any]] = {
            "links": partial(predict_links, graph),
            "attachment": partial(attachment_kernel, graph),
            "history": partial(history_summary, graph),
            "tail": partial(analyze_tail, graph),
            "communities": partial(communities, graph),
            "motifs": partial(motif_counts, graph, size=size),
            "homophily": self._homophily,
            "drawing": partial(draw, graph),
        }
        memory = 4 * graph_bytes(graph.n_nodes, graph.n_edges)
        parallel_map(
            lambda job: self._attempt(*job), serial.items(), label="Describing", memory=memory
        )
        self._judge_structure(size)
        self._attempt("comparison", partial(self._compare, measures))
        attacks = ["random", "degree"]
        self._attempt("robustness", partial(percolate, graph, attacks=attacks, null=self.null))
        self._attempt("identification", partial(identify_briefly, self.given, self.null))
        self.parts["problems"] = dict(sorted(self.parts["problems"].items()))

    def _attempt(self, name: str, compute: Callable[..., Any]) -> None:
        """A part that this network cannot support says why, and the others go on."""
        if name in self.wanted:
            try:
                self.parts[name] = compute(rng=named_stream(self.seed, name))
            except ValueError as error:
                self.parts["problems"][name] = str(error)

    def _homophily(self, rng: np.random.Generator) -> tuple[Homophily, ...]:
        names = telling_attributes(self.graph, _MOST_ATTRIBUTES)
        return tuple(homophily(self.graph, name, rng=rng) for name in names)

    def _judge_structure(self, size: int) -> None:
        """Hold the partition and the motif counts against the same null graphs."""
        graph, parts = self.graph, self.parts
        partition, counts = parts.pop("communities", None), parts.pop("motifs", None)
        if partition is None and counts is None:
            return

        def structure(null: Graph, rng: np.random.Generator) -> tuple[Any, Any]:
            return (
                None if partition is None else best_modularity(null, rng=rng),
                None if counts is None else motif_counts(null, size=size),
            )

        samples = self.samples or min(null_count(self.null, None), _MOST_STRUCTURE_SAMPLES)
        nulls = measure_nulls(
            self.null, structure, samples, named_stream(self.seed, "structure"), None
        )
        scores, null_counts = zip(*nulls, strict=True)
        if partition is not None:
            parts["communities"] = judge_communities(graph, partition, scores)
        if counts is not None:
            parts["motifs"] = judge_motifs(graph, counts, null_counts)

    def _compare(self, measures: Measures, rng: np.random.Generator) -> comparing.Comparison:
        graph = self.graph
        known = vars(measures) | {"degree_sd": degree_sd(graph)}
        models = comparing.fit_models(graph, ["er", self.null, "ba"], rng)
        found = comparing.compare_fitted(
            graph, lambda names: known, models, None, self.samples, rng, brief=True
        )
        self.parts["small_world"] = found.small_world
        pair = {"observed": graph, "rewired": self.null.sample(rng=rng)}
        self.parts["profiles"] = {name: _profile(shown, rng) for name, shown in pair.items()}
        return found


def _profile(graph: Graph, rng: np.random.Generator) -> Profile:
    sources = affordable_sources(graph, _PROFILE_WORK)
    return Profile(distances(graph, sources=sources, rng=rng), clustering_by_degree(graph))
