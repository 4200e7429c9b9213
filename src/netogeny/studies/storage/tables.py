"""The tables of a finished study, read when they are asked for."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from netogeny.core.checks import OneOf
from netogeny.studies.storage.folder import Folder, scan


@dataclass(frozen=True, repr=False)
class StoredTables:
    """The fields of `StudyResults`, which documents them."""

    title: str
    folder: Path
    seed: int
    tables: tuple[str, ...]
    cells: int
    computed: int
    failures: pl.DataFrame = field(compare=False)
    manifest: dict[str, Any] = field(repr=False)

    def __getitem__(self, table: str) -> pl.DataFrame:
        with Folder(self.folder).checked():
            return self.scan(table).collect()

    def scan(self, table: str) -> pl.LazyFrame:
        """One table, to be filtered before it is read."""
        return scan(Folder(self.folder).file(OneOf(self.tables)("table", table)))
