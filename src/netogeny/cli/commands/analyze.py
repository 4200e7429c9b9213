from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def analyze(
    source: Source = "example:les-miserables",
    /,
    *,
    output: Output = None,
    samples: Count | None = None,
    skip: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Say what kind of network this is, and what process could have made it.

    Example: netogeny analyze roads.csv -o report.html

    Parameters
    ----------
    samples
        Graphs to draw from each null model. The default adapts to the size of the network.
    skip
        Sections to leave out: recipe kind comparison nodes small_world profiles tail communities
        motifs rich_club nestedness weights balance direction homophily robustness history
        attachment links identification drawing.
    """
    from netogeny.analysis import pipeline
    from netogeny.cli.first_run import compiling_ahead

    with compiling_ahead():
        graph = load(source, reading, common)
        found = pipeline.analyze(graph, samples=samples, skip=skip or (), rng=common.rng)
    common.emit(found, output)
    if not (common.full or common.json or output):
        common.notice("For the evidence, add -o report.html, or --full to print it.")
