"""A study's folder: its manifest, and finished cells on their way into the tables.

Cells reach disk as numbered parts under ``unfinished``, a file for each table. A part counts once
its ``cells`` file is there, which is written last. The folder's own tables are part 0, and the
latest part that has a cell is the one that holds its rows. So at every moment, also while the
parts are merged, the files say exactly which cells are finished and where they are.
"""

import io
import json
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import polars as pl

from netogeny.core.files import PathLike, whole_file
from netogeny.studies.execution.batches import CELL, Batch, Outcome

FORMAT = "netogeny-study"
# The format that is written. Every earlier one must still open.
FORMAT_VERSION = 1
KEY = ["setting", "replicate"]
WINDOW = 2**15
"""Rows that are in memory at once."""

_CELLS: Any = {"model": pl.String, "setting": pl.String, "replicate": pl.Int64} | dict.fromkeys(
    ("recorded", "version", "error"), pl.String
)
# Finished cells are written out early once this many values wait in memory.
_MOST_BUFFERED = 2**22
_WINDOWS_OWN = {"desktop.ini", "Thumbs.db"}


class Folder:
    """The files of one study."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        self.unfinished = self.path / "unfinished"

    def manifest(self) -> dict[str, Any] | None:
        """The manifest, or None if the folder has no files. Anyone else's folder is an error."""
        if self.path.is_file():
            raise ValueError(f"{self.path} is a file, and a study's results are a folder")
        try:
            manifest = json.loads((self.path / "manifest.json").read_bytes())
        except (FileNotFoundError, ValueError):
            manifest = None
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            if names := {file.name for file in self.path.glob("[!.]*")} - _WINDOWS_OWN:
                raise ValueError(
                    f"{self.path} holds other files, such as {min(names)}, and no study; "
                    "a study needs a new or empty folder"
                )
            return None
        if (version := manifest.get("format_version")) != FORMAT_VERSION:
            raise ValueError(
                f"{self.path} has format version {version}, and this netogeny reads version "
                f"{FORMAT_VERSION}; upgrade netogeny"
            )
        return manifest

    def write_manifest(self, contents: Mapping[str, Any]) -> None:
        manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, **contents}
        with _durable(self.path / "manifest.json") as file:
            file.write(json.dumps(manifest, indent=2).encode() + b"\n")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The lock ends with this process, however it ends."""
        from filelock import FileLock, Timeout

        self.manifest()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise ValueError(f"another run is at work in {self.path}") from None
        with held:
            for draft in self.path.glob(f".{'[0-9a-f]' * 16}.part"):
                draft.unlink()
            yield

    def file(self, table: str, part: int = 0) -> Path:
        name = f"{table}.parquet"
        return self.unfinished / f"{part:06}.{name}" if part else self.path / name

    def parts(self) -> list[int]:
        """The parts that are not yet merged."""
        numbers = (file.name.split(".")[0] for file in self.unfinished.glob("*.cells.parquet"))
        # Not the "._" twins that macOS makes on other disks, nor the copies of a sync service.
        return sorted({int(number) for number in numbers if number.isdecimal()})

    def sources(self, table: str) -> list[int]:
        """The parts that have a file of `table`, oldest first."""
        return [part for part in (0, *self.parts()) if self.file(table, part).exists()]

    def drop_parts(self) -> None:
        """Forget the parts, oldest first, once the tables hold them."""
        for part in self.parts():
            self.file("cells", part).unlink()
        shutil.rmtree(self.unfinished, ignore_errors=True)

    @contextmanager
    def checked(self) -> Iterator[None]:
        """Report what Polars cannot read or write as an error of the folder."""
        try:
            yield
        except pl.exceptions.PolarsError as error:
            cause = str(error).splitlines()[0]
            raise OSError(
                f"a table in {self.path} is damaged or cannot be written: {cause}"
            ) from error


class Journal:
    """Collects finished cells, and writes them as a part every so often."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._part = folder, max(folder.parts(), default=0)
        self._tables: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._began = self._written = time.monotonic()
        self._buffered = 0
        for unlisted in folder.unfinished.glob(f"{self._part + 1:06}.*"):
            unlisted.unlink()

    def add(self, batch: Batch, outcome: Outcome) -> None:
        recorded = batch.recording.text
        rows = [
            (setting.model.name, setting.name, replicate, recorded, outcome.version, None)
            if error is None
            else (setting.model.name, setting.name, replicate, None, None, error)
            for (setting, replicate, _, _), error in zip(batch.cells, outcome.errors, strict=True)
        ]
        cells = pl.DataFrame(rows, _CELLS, orient="row")
        self._tables["cells"].append(cells)
        self._buffered += 200 * cells.height
        for table, columns in outcome.tables.items():
            keys = {name: cells[name].gather(columns[CELL]) for name in KEY}
            frame = pl.DataFrame(keys | {n: v for n, v in columns.items() if n != CELL})
            self._tables[table].append(frame)
            self._buffered += 8 * frame.height * frame.width

    @property
    def due(self) -> bool:
        """Every second at first and every minute at last, so a long run makes few files."""
        now = time.monotonic()
        interval = min(60, max(1, (now - self._began) / 20))
        return now - self._written >= interval or self._buffered > _MOST_BUFFERED

    def write(self) -> None:
        tables, self._tables, self._buffered = self._tables, defaultdict(list), 0
        if tables:
            self._part += 1
            self._folder.unfinished.mkdir(exist_ok=True)
            for table in sorted(tables, key="cells".__eq__):
                frame = pl.concat(tables[table], how="diagonal")
                write_table(frame, self._folder.file(table, self._part))
            self._written = time.monotonic()


def scan(*paths: Path) -> pl.LazyFrame:
    """Read Parquet files lazily, whatever characters their paths have."""
    return pl.scan_parquet([path.absolute() for path in paths], glob=False, hive_partitioning=False)


def write_table(table: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    """Write a table whole or not at all. A lazy one is never all in memory."""
    with _durable(path) as file:
        if isinstance(table, pl.LazyFrame):
            table.sink_parquet(file, compression="snappy", row_group_size=WINDOW)
        else:
            table.write_parquet(buffer := io.BytesIO(), compression="snappy")
            file.write(buffer.getbuffer())


@contextmanager
def _durable(path: Path) -> Iterator[BinaryIO]:
    """A file that is whole and on the disk, even after a power cut, once it has its name."""
    with whole_file(path) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
