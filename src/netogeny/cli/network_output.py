"""How a command whose result is a network hands it over."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common
from netogeny.core.files import require_writable
from netogeny.core.phrases import counted

if TYPE_CHECKING:
    from netogeny.core.graph import Graph

Destination = Annotated[
    str,
    Parameter(
        alias="-o",
        allow_leading_hyphen=True,
        help="The file to write, in the format of its extension, or - for standard output.",
    ),
]
Format = Annotated[str | None, Parameter(help="The format to write, whatever the extension.")]
NodeTable = Annotated[
    Path | None, Parameter(help="Also write a table of all the nodes and their attributes.")
]


def write_network(
    make: "Callable[[], Graph]",
    source: str,
    output: str,
    to: str | None,
    node_table: Path | None,
    common: Common,
) -> None:
    """Check the destination, then make a network, write it and say what was done."""
    from netogeny.io.writing import format_for, save

    format = format_for(output, to)
    if output != "-":
        require_writable(output)
    elif common.json:
        raise ValueError("--json needs -o FILE, as the network itself goes to standard output")
    graph = make()
    loss = save(graph, output, format, node_table)
    notes = [*graph.provenance.notes, *([loss] if loss else [])]
    if common.json:
        sizes = {"nodes": graph.n_nodes, "edges": graph.n_edges, "directed": graph.directed}
        where = {"source": source, "output": output, "format": format}
        print(json.dumps(sizes | where | {"notes": notes, "seed": common.seed}))
        return
    seed = "" if common.seed is None else f" Seed: {common.seed}"
    size = f"{counted(graph.n_nodes, 'node')} and {counted(graph.n_edges, 'edge')}"
    common.notice(
        "\n".join([*notes, f"Wrote {size}{'' if output == '-' else f' to {output}'}.{seed}"])
    )
