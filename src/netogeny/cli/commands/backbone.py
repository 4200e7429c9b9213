from typing import TYPE_CHECKING

from netogeny.cli.common import Common
from netogeny.cli.network_output import Destination, Format, NodeTable, write_network
from netogeny.cli.source import Reading, Source, load

if TYPE_CHECKING:
    from netogeny.core.graph import Graph


def backbone(
    source: Source,
    /,
    *,
    alpha: float = 0.05,
    output: Destination = "-",
    to: Format = None,
    node_table: NodeTable = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Keep the edges that carry more than their share of a node's weight (the disparity filter).

    Example: netogeny backbone flights.csv --weight passengers -o backbone.csv

    Parameters
    ----------
    alpha
        The significance level at which an edge is kept.
    """
    from netogeny.weighted import disparity

    def filtered() -> "Graph":
        return disparity.backbone(load(source, reading, common), alpha=alpha)

    write_network(filtered, source, output, to, node_table, common)
