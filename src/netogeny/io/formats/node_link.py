"""Node-link JSON, as NetworkX, D3, Graphology and Cytoscape write it."""

import json
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, edge_columns, has_repeats, joined, node_columns
from netogeny.core.export import series as as_series
from netogeny.core.graph import Graph
from netogeny.io.assembly import as_columns
from netogeny.io.formats.declared import declared_graph
from netogeny.io.options import Options
from netogeny.io.strings.rows import texts_of
from netogeny.io.text import decode

_ENDS = (("source", "target"), ("from", "to"))


def read_json(data: bytes, options: Options) -> Graph:
    try:
        whole = json.loads(decode(data))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"the JSON cannot be read: {error}") from None
    top: Any = (
        {"edges": whole} if isinstance(whole, list) else whole if isinstance(whole, dict) else {}
    )
    for part in ("elements", "graph"):  # Cytoscape and the JSON Graph Format nest the lists.
        if isinstance(top.get(part), dict) and "nodes" in top[part]:
            top = top[part]
    if "links" not in top and "edges" not in top:
        raise ValueError('node-link JSON has a list of "nodes", and one of "links" or "edges"')
    nodes = _records(top.get("nodes", []), "node")
    edges = _records(top.get("links", top.get("edges")), "edge")
    names = next((pair for pair in _ENDS if edges and pair[0] in edges[0]), _ENDS[0])
    ends = [[edge.pop(name, None) for edge in edges] for name in names]
    key = next((k for k in ("id", "key", "name", "label") if nodes and k in nodes[0]), None)
    ids = _texts([node.pop(key, None) for node in nodes] if key else [*range(len(nodes))])
    cells = [*map(_texts, ends)]
    if not nodes:
        ids = pl.concat(cells).drop_nulls().unique(maintain_order=True)
    elif ids.cast(pl.Int64, strict=False).has_nulls() and all(
        type(end) is int and 0 <= end < len(ids) for column in ends for end in column
    ):  # D3 gives places in the list of nodes.
        cells = [ids.gather(pl.Series(column, dtype=pl.UInt32)) for column in ends]
    settings = top["options"] if isinstance(top.get("options"), dict) else {}
    stated = top.get("directed", settings.get("type") and settings["type"] == "directed")
    of_edges = as_columns(edges)
    if top.get("multigraph"):
        of_edges.pop("key", None)
    directed = bool(options.directed if stated is None else stated)
    return declared_graph(
        ids, cells, options, directed=directed, of_nodes=as_columns(nodes), of_edges=of_edges
    )


def _records(items: Any, what: str) -> list[dict[str, Any]]:
    """Each node or edge as one flat dictionary."""
    if isinstance(items, dict) and all(isinstance(each, dict) for each in items.values()):
        items = [{"id": key} | each for key, each in items.items()]
    if not isinstance(items, list):
        raise ValueError(f"the {what}s of node-link JSON must be a list")
    if what == "node":
        items = [item if isinstance(item, dict) else {"id": item} for item in items]
    for k, item in enumerate(items):
        if isinstance(item, list) and len(item) in (2, 3):
            items[k] = dict(zip(("source", "target", "weight"), item, strict=False))
        elif not isinstance(item, dict):
            raise ValueError(f"{what} {k + 1} of the JSON is neither an object nor a pair")
        else:
            for key in ("data", "attributes", "position", "metadata"):
                if isinstance(item.get(key), dict):
                    item |= item.pop(key)
    return items


def _texts(ids: list[Any]) -> pl.Series:
    """Ids as text. Once D3 has run, an end is the whole node."""
    ids = [each.get("id") if type(each) is dict else each for each in ids]
    return pl.Series([None if each is None else str(each) for each in ids], dtype=pl.String)


def write_json(graph: Graph, stream: BinaryIO) -> None:
    """Write what ``networkx.node_link_graph`` reads. NaN and infinity become null."""
    names = as_series(distinct_names(graph))
    ends = {name: names.gather(end) for name, end in zip(_ENDS[0], graph.edges.T, strict=True)}
    lists = {
        "nodes": joined({"id": names}, node_columns(graph)),
        "edges": joined(ends, edge_columns(graph)),
    }
    head = {"directed": graph.directed, "multigraph": has_repeats(graph), "graph": {}}
    stream.write(json.dumps(head)[:-1].encode())
    for title, columns in lists.items():
        cells = {
            str(k): as_series(v) if isinstance(v, np.ndarray) else v for k, v in columns.items()
        }
        frame = pl.DataFrame(
            {k: texts_of(c) if c.dtype.is_temporal() else c for k, c in cells.items()}
        )
        stream.write(f',\n"{title}": {frame.write_json()}'.encode())
    stream.write(b"}\n")
