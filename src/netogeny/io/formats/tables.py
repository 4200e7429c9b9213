"""Reading tables of edges and matrices: delimited text and Parquet."""

import io
import re
from dataclasses import replace

import polars as pl

from netogeny.core.graph import Graph
from netogeny.core.limits import require_graph_fits, require_memory
from netogeny.io.options import Options, option
from netogeny.io.tables.cells import cells_of
from netogeny.io.tables.edges import ISOLATED, graph_of
from netogeny.io.tables.header import with_header
from netogeny.io.tables.table import Table
from netogeny.io.text import as_utf8, whole


def read_edgelist(data: bytes, options: Options, declared: str = " ") -> Graph:
    data = as_utf8(data)
    if re.match(rb"\s*% (sym|asym|bip)", data):  # KONECT mixes spaces and tabs.
        options = replace(options, separator=options.separator or " ", header=False)
    table = cells_of(data, options, declared)
    del data  # The table has its own copy.
    table = with_header(table, options)
    if not len(table):
        if ISOLATED not in "".join(table.comments.values()):
            hint = f"; if ids begin with # or %, give '' with {option('comments')}"
            raise ValueError(f"it holds no edges{hint if table.comments else ''}")
        table = replace(table, columns=[pl.Series(dtype=pl.String)] * 2, names=None)
    return graph_of(table, options)


def read_csv(data: bytes, options: Options) -> Graph:
    return read_edgelist(data, options, ",")


def read_tsv(data: bytes, options: Options) -> Graph:
    return read_edgelist(data, options, "\t")


read_matrix = read_csv


def parquet_table(data: bytes) -> Table:
    with whole("Parquet file"):
        scan = pl.scan_parquet(io.BytesIO(data))
        rows = scan.select(pl.len()).collect().item()
        require_graph_fits(0, rows)
        require_memory(16 * rows * len(scan.collect_schema()), "its table")
        return Table.of(scan.collect().get_columns())


def read_parquet(data: bytes, options: Options) -> Graph:
    return graph_of(parquet_table(data), options)
