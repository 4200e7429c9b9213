from dataclasses import replace

from netogeny.cli.common import Common
from netogeny.cli.network_output import Destination, Format, NodeTable, write_network
from netogeny.cli.source import Reading, Source, load


def convert(
    source: Source,
    /,
    *,
    output: Destination = "-",
    to: Format = None,
    node_table: NodeTable = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Write a network in another format, with its direction, loops and repeats.

    Example: netogeny convert roads.csv -o roads.graphml
    """
    whole = replace(reading, multigraph=True, directed=reading.directed or None)
    write_network(lambda: load(source, whole, common), source, output, to, node_table, common)
