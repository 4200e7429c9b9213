from typing import TYPE_CHECKING

from netogeny.cli.common import Common, KeepOption
from netogeny.cli.network_output import Destination, Format, NodeTable, write_network
from netogeny.cli.source import Reading, Source, load

if TYPE_CHECKING:
    from netogeny.core.graph import Graph


def rewire(
    source: Source,
    /,
    *,
    keep: KeepOption = None,
    groups: str | None = None,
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
    groups
        The node attribute whose groups are kept. The default is the network's communities.
    swaps_per_edge
        Swaps to attempt for each edge. The default is as many as a trial run takes to mix.
    """
    from dataclasses import replace

    from netogeny.core.provenance import Provenance
    from netogeny.models.static.configuration import Configuration

    def rewired() -> "Graph":
        model = Configuration(
            start=load(source, reading, common),
            keep=keep,
            groups=groups,
            swaps_per_edge=swaps_per_edge,
        )
        notes = (*model.start.provenance.sentences(), model.mixing().sentence)
        return replace(model.sample(rng=common.rng), provenance=Provenance(notes=notes))

    write_network(rewired, source, output, to, node_table, common)
