"""From parts in the order they finished to tables in the order of the grid."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from netogeny.core.types import Array
from netogeny.studies.execution.batches import CELL
from netogeny.studies.execution.recorders import LEADING_COLUMNS
from netogeny.studies.storage.completed import CompletedCells, slices
from netogeny.studies.storage.folder import KEY, WINDOW, scan, write_table

_COLUMNS = LEADING_COLUMNS | {"cells": ("recorded", "version", "error")}


def merge_table(completed: CompletedCells, table: str, labels: pl.DataFrame) -> None:
    """Write one table, if it has rows, a window at a time. `labels` has a row for each setting."""
    folder = completed.folder
    sources = {part: scan(folder.file(table, part)) for part in folder.sources(table)}
    if not sources:
        return
    schema = _data_schema(table, list(sources.values()))
    first, heights = _extents(completed, sources)
    ends = heights.cumsum(dtype=np.int64)
    cuts = np.searchsorted(ends, np.arange(0, ends[-1], WINDOW), "right")
    folder.unfinished.mkdir(exist_ok=True)
    spans, windows = list(pairwise(np.unique([*cuts, len(ends)]))), list[Path]()
    for low, high in spans:
        cells = low + np.flatnonzero(heights[low:high])
        found = [pl.DataFrame(schema=schema)]
        for part in np.unique(completed.part[cells]).tolist():
            here = cells[completed.part[cells] == part]
            start, stop = int(first[here].min()), int((first[here] + heights[here]).max())
            rows = sources[part].select(*KEY, *data_columns(sources[part]))
            for _, some in slices(rows, start, stop):
                places = completed.cells(some)
                some = some.with_columns(pl.Series(CELL, places))
                found.append(some.filter(np.isin(places, here)))
        ordered = pl.concat(found, how="diagonal").sort(CELL, maintain_order=True)
        if table == "cells":
            errors = completed.errors.rename({"cell": CELL})
            ordered = ordered.drop("error").join(errors, CELL, "left", maintain_order="left")
        window = folder.unfinished / f"window-{len(windows)}.parquet"
        windows.append(window if len(spans) > 1 else folder.file(table))
        write_table(_labelled(ordered.select(*KEY, *schema), labels), windows[-1])
    if len(windows) > 1:
        write_table(scan(*windows), folder.file(table))


def data_columns(rows: pl.LazyFrame) -> list[str]:
    """The columns of a table that were recorded: all that follow `replicate`."""
    names = rows.collect_schema().names()
    return names[names.index("replicate") + 1 :]


def _labelled(rows: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Put each row's group, model and parameters before it."""
    data = [name for name in rows.columns if name != "setting"]
    labels = labels.rename({name: f"{name}_parameter" for name in data if name in labels.columns})
    return rows.join(labels, on="setting", maintain_order="left").select(*labels.columns, *data)


def _data_schema(table: str, sources: list[pl.LazyFrame]) -> dict[str, pl.DataType]:
    """Every part's columns, in an order that does not depend on which part came first."""
    types: dict[str, pl.DataType] = {}
    for rows in sources:
        schema = rows.collect_schema()
        types |= {name: schema[name] for name in data_columns(rows)}
    leading = [name for name in _COLUMNS[table] if name in types]
    return {name: types[name] for name in leading + sorted(types.keys() - leading)}


def _extents(completed: CompletedCells, sources: dict[int, pl.LazyFrame]) -> tuple[Array, Array]:
    """Where each cell's rows, which are always together, start in its part, and how many."""
    first, heights = np.zeros((2, len(completed.part)), np.uint32)
    for part, rows in sources.items():
        for start, some in slices(rows.select(KEY)):
            cells, at, counts = np.unique(completed.cells(some), True, return_counts=True)
            live = (cells >= 0) & (completed.part[cells] == part)
            cells, at, counts = cells[live], at[live], counts[live]
            first[cells] = np.where(heights[cells], first[cells], start + at)
            heights[cells] += counts.astype(np.uint32)
    return first, heights
