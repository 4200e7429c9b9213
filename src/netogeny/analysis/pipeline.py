"""The main job: every question asked of one network, within one budget."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from netogeny import __version__
from netogeny.analysis import narrative
from netogeny.analysis.sections import SECTIONS
from netogeny.analysis.workspace import Workspace
from netogeny.core.checks import OneOf, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import named_stream, parallel_map, serial_blas
from netogeny.core.progress import stage
from netogeny.core.result import Result, plain
from netogeny.core.seeds import as_seed
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.projection import with_sides
from netogeny.measures.summary import Measures, measure

if TYPE_CHECKING:
    import polars as pl

# These sections are only drawn, so `to_dict` leaves them out.
_PICTURES = ("profiles", "drawing")


@dataclass(frozen=True)
class Analysis(Result):
    """What kind of network this is.

    Each section is also an attribute, such as ``found.tail``. It is None if the section was
    skipped, does not apply or could not be computed.

    Attributes
    ----------
    seed : int
        Passed as `rng`, it repeats the analysis.
    version : str
        The version of netogeny that made it.
    measures : Measures
        The standard numbers of the network.
    bipartite : bool
        Whether the network was taken to have two sides.
    sections : dict
        The result of each section that was computed, by name.
    problems : dict
        For each section that could not be computed, the reason.

    See Also
    --------
    analyze : Gives this result.

    Examples
    --------
    >>> analyze([(0, 1), (1, 2)], rng=1).measures.edges
    2
    """

    view = "analysis"

    seed: int
    version: str
    measures: Measures
    bipartite: bool
    sections: dict[str, Any] = field(repr=False)
    problems: dict[str, str]

    def __getattr__(self, name: str) -> Any:
        if name not in SECTIONS:
            raise AttributeError(f"an analysis has no {name!r}; its sections are {list(SECTIONS)}")
        return self.sections.get(name, () if name == "homophily" else None)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *SECTIONS]

    @property
    def findings(self) -> list[str]:
        """The main findings, as plain sentences."""
        return narrative.findings(self.measures, self.bipartite, self.sections)

    @property
    def methods(self) -> str:
        """A methods paragraph for a paper, with the seed and the version."""
        return narrative.methods(self.measures, self.sections, self.version, self.seed)

    @property
    def references(self) -> list[str]:
        """The sources of the methods that were used."""
        return narrative.references(self.sections)

    @property
    def table(self) -> "pl.DataFrame":
        """The comparison's table, or else the measures."""
        return (self.comparison or self.measures).table

    def to_dict(self) -> dict[str, Any]:
        sections = {name: plain(getattr(self, name)) for name in SECTIONS if name not in _PICTURES}
        words = {"methods": self.methods, "references": self.references}
        return {"findings": self.findings, **super().to_dict(), **sections, **words}


@serial_blas()
def analyze(
    graph: GraphLike, *, samples: int | None = None, skip: Collection[str] = (), rng: Seed = None
) -> Analysis:
    """Say what kind of network this is, and what process could have made it.

    The work adapts to the size of the network, from seconds to a few minutes at ten million
    edges, and each section says how many samples it drew.

    Parameters
    ----------
    graph : GraphLike
        The network.
    samples : int, optional
        Graphs to draw from each null model. The default is 99, and fewer on large networks.
    skip : collection of str, optional
        Sections to leave out, by the names that the manual lists. The others do not change.
    rng : int or numpy.random.Generator, optional
        Seed of all random draws. The result's `seed` repeats it, whatever was passed here.

    Returns
    -------
    Analysis
        The findings, and the result of each section.

    See Also
    --------
    measure : The standard numbers alone.
    compare : The measures against null models of your choice.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = analyze(ng.example("karate"), samples=19, rng=1)
    >>> found.measures.triangles, found.problems
    (45, {})
    """
    given = with_sides(as_graph(graph))
    skip = {OneOf(SECTIONS)("skip", name) for name in ([skip] if isinstance(skip, str) else skip)}
    samples = samples if samples is None else Whole(2, 10**6)("samples", samples)
    seed = as_seed(rng)
    with stage("Measuring"):
        measures = measure(given, rng=named_stream(seed, "measures"))
    wanted = [
        name
        for name, section in SECTIONS.items()
        if name not in skip and measures.edges and section.applies(given)
    ]
    statistics = {name: take for name in wanted if (take := SECTIONS[name].on_nulls)}
    work = Workspace(given, measures, seed, samples, statistics)
    serial = [name for name in wanted if SECTIONS[name].serial]
    memory = 4 * graph_bytes(measures.nodes, measures.edges)
    found = parallel_map(partial(_attempt, work), serial, label="Describing", memory=memory)
    reasons = dict(zip(serial, found, strict=True))
    reasons |= {name: _attempt(work, name) for name in wanted if name not in serial}
    sections = {name: work.results[name] for name in wanted if work.results.get(name)}
    problems = {name: reason for name, reason in sorted(reasons.items()) if reason}
    return Analysis(seed, __version__, measures, given.sides is not None, sections, problems)


def _attempt(work: Workspace, name: str) -> str | None:
    """Compute one section on its own random stream, or give the reason why it does not apply."""
    section = SECTIONS[name]
    if section.needs is None or section.needs in work.results:
        try:
            work.results[name] = section.compute(work, named_stream(work.seed, name))
        except NotApplicableError as error:
            return str(error)
    return None
