from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import RESULTS, TABLES, Common, Count, KeepOption, check_output
from netogeny.cli.source import Reading, Source, load

_NETWORKS = (".gexf", ".graphml", ".gml")


def nodes(
    source: Source,
    /,
    *,
    centrality: list[str] | None = None,
    length: str | None = None,
    strength: str | None = None,
    keep: KeepOption = None,
    groups: str | None = None,
    sources: Count | None = None,
    samples: Count | None = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    edge_table: Path | None = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Make a table of the nodes, and name those more central than their degrees explain.

    Example: netogeny nodes example:les-miserables -o nodes.csv

    Parameters
    ----------
    centrality
        betweenness, closeness, harmonic, pagerank or eigenvector. Separate several with commas.
        The default is all five.
    length
        The edge attribute that is a length, such as kilometres. A column of weights is "weight".
    strength
        The edge attribute that is a strength, such as passengers. Without one of these two
        options, the centralities ignore weights.
    groups
        The node attribute whose groups are kept. The default is the network's communities.
    sources
        Estimate from this many random nodes. The default is exact up to tens of thousands of nodes.
    samples
        Random graphs to draw, or 0 for no test. The default falls from 99 to 3 with size.
    output
        Save the table (.csv, .tsv, .parquet, .xlsx), the network with the table as its attributes
        (.gexf, .graphml, .gml), or the result (.html, .json, .md, .tex).
    edge_table
        Also save a table of the edges with their betweenness.
    """
    from netogeny.centrality.scoring import CENTRALITIES
    from netogeny.centrality.table import described, edge_rows
    from netogeny.io.writing import write, write_table

    check_output(output, RESULTS + _NETWORKS)
    check_output(edge_table, TABLES)
    if output and edge_table and output.resolve() == edge_table.resolve():
        raise ValueError(f"the edges need a file of their own; got {output} twice")
    graph = load(source, reading, common)
    found = described(
        graph,
        centralities=[name.strip() for name in ",".join(centrality or CENTRALITIES).split(",")],
        length=length,
        strength=strength,
        keep=keep,
        groups=groups,
        sources=sources,
        samples=samples,
        rng=common.rng,
    )
    if edge_table is not None:
        write_table(edge_rows(graph, length, strength, found.sources, common.rng), edge_table)
    as_network = output is not None and output.suffix.lower() in _NETWORKS
    if output is not None and as_network:
        write(found.graph, output)
    common.emit(found, None if as_network else output)
    if as_network:
        common.notice(f"Wrote {output}")
