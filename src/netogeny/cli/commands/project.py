from typing import TYPE_CHECKING

from netogeny.cli.common import Common, Count
from netogeny.cli.network_output import Destination, Format, NodeTable, write_network
from netogeny.cli.source import Reading, Source, load

if TYPE_CHECKING:
    from netogeny.core.graph import Graph


def project(
    source: Source,
    /,
    *,
    side: str = "first",
    max_edges: Count | None = None,
    output: Destination = "-",
    to: Format = None,
    node_table: NodeTable = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Link the nodes on one side of a bipartite network that share a neighbour.

    Example: netogeny project authors-papers.csv --side first -o coauthors.csv

    Parameters
    ----------
    side
        The side to keep: first, second, larger or smaller.
    max_edges
        Refuse a projection that could be larger. The default is 50 million.
    """
    from netogeny.measures import projection

    def projected() -> "Graph":
        limit = projection.MAX_PROJECTED_EDGES if max_edges is None else max_edges
        return projection.project(load(source, reading, common), side=side, max_edges=limit)

    write_network(projected, source, output, to, node_table, common)
