"""The file formats. Each module has one, or a few that are alike; long writers are in ``_out``."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Format:
    """`keeps` lists what a file can hold beyond the edges, in the words of `writing._lost`."""

    title: str
    extensions: tuple[str, ...]
    module: str
    keeps: frozenset[str]

    def function(self, verb: str, name: str) -> Callable[..., Any]:
        """The reader or writer, imported only when it is needed."""
        module = self.module + "_out" * (verb == "write" and self.module in ("tables", "xml"))
        module = "tables" if (verb, name) == ("read", "matrix") else module
        return getattr(import_module(f"{__name__}.{module}"), f"{verb}_{name}")


def _keeps(*parts: str | Iterable[str]) -> frozenset[str]:
    return frozenset(p for part in parts for p in ([part] if isinstance(part, str) else part))


_TABLE = _keeps("labels", "order", "repeats", "times", "weights", "edge attributes", "direction")
_ALL = _keeps(_TABLE, "isolated nodes", "node attributes", "sides")
_MATRIX = _keeps("isolated nodes", "weights", "direction")

_ATTRIBUTES = ("time", "weight", "date_order")
_COLUMNS = ("source", "target", "list_separator", "skip_missing", *_ATTRIBUTES)
_ROWS = ("header", "skip_lines", "footer")
_TEXT = ("separator", "comments")
READ_OPTIONS = {
    **dict.fromkeys(("edgelist", "csv", "tsv"), (*_COLUMNS, *_ROWS, *_TEXT)),
    **dict.fromkeys(("gml", "graphml", "gexf", "json", "dot"), _ATTRIBUTES),
    "parquet": _COLUMNS,
    "excel": (*_COLUMNS, *_ROWS, "sheet"),
    "adjlist": _TEXT,
    "matrix": (*_ROWS, *_TEXT),
}
"""The options that mean something only to some formats."""

FORMATS = {
    "edgelist": Format(
        "an edge list",
        (".txt", ".edges", ".edgelist", ".el", ".dat", ".ncol"),
        "tables",
        _keeps(_TABLE, "isolated nodes"),
    ),
    "csv": Format("CSV", (".csv",), "tables", _TABLE),
    "tsv": Format("TSV", (".tsv", ".tab"), "tables", _TABLE),
    "parquet": Format("Parquet", (".parquet", ".pq"), "tables", _TABLE),
    "excel": Format("Excel", (".xlsx", ".xlsm", ".xls", ".ods"), "excel", _ALL),
    "gml": Format("GML", (".gml",), "gml", _ALL),
    "graphml": Format("GraphML", (".graphml",), "xml", _ALL),
    "gexf": Format("GEXF", (".gexf",), "xml", _ALL),
    "pajek": Format(
        "Pajek", (".net", ".paj"), "pajek", _keeps(_MATRIX, "labels", "order", "repeats")
    ),
    "metis": Format("METIS", (".graph", ".metis"), "neighbours", _keeps("isolated nodes")),
    "adjlist": Format(
        "an adjacency list",
        (".adjlist", ".adj"),
        "neighbours",
        _keeps("labels", "isolated nodes", "repeats", "direction"),
    ),
    "mtx": Format(
        "Matrix Market", (".mtx", ".mm"), "matrices", _keeps(_MATRIX, "order", "repeats")
    ),
    "matrix": Format("an adjacency matrix", (".matrix",), "matrices", _keeps(_MATRIX, "labels")),
    "json": Format("node-link JSON", (".json", ".cyjs"), "node_link", _ALL),
    "dot": Format("DOT", (".dot", ".gv"), "dot", _ALL),
    "sif": Format("SIF", (".sif",), "listings", frozenset()),
    "dl": Format("UCINET's DL", (".dl",), "listings", frozenset()),
    "dimacs": Format("DIMACS", (".gr", ".col", ".clq", ".dimacs"), "listings", frozenset()),
}
WRITTEN = tuple(name for name, each in FORMATS.items() if each.keeps)
"""The formats that can be written as well as read."""


def format_with(extension: str) -> str | None:
    """The name of the format that an extension stands for."""
    return next((name for name, each in FORMATS.items() if extension in each.extensions), None)
