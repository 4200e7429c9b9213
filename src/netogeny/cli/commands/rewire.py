from typing import TYPE_CHECKING

from netogeny.cli.commands.convert import Destination, Format, NodeTable, write_network
from netogeny.cli.common import Common
from netogeny.cli.source import Reading, Source, load

if TYPE_CHECKING:
    from netogeny.core.graph import Graph


def rewire(
    source: Source,
    /,
    *,
    swaps_per_edge: float | None = None,
    output: Destination = "-",
    to: Format = None,
    node_table: NodeTable = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Write a random network with the same nodes and degrees, and say whether it has mixed.

    Example: netogeny rewire roads.csv --seed 1 -o rewired.csv

    Parameters
    ----------
    swaps_per_edge
        Swaps to attempt for each edge. The default is 10, or more where 10 do not mix.
    """
    from dataclasses import replace

    from netogeny.core.provenance import Provenance
    from netogeny.models.static.configuration import Configuration

    def rewired() -> "Graph":
        model = Configuration(start=load(source, reading, common), swaps_per_edge=swaps_per_edge)
        notes = (*model.start.provenance.sentences(), model.mixing().sentence)
        return replace(model.sample(rng=common.rng), provenance=Provenance(notes=notes))

    write_network(rewired, source, output, to, node_table, common)
