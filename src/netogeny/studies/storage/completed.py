"""Which cells of a study its folder holds, and whether the study may go on there."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from netogeny.core.types import Int64s
from netogeny.studies.storage.folder import WINDOW, Folder, scan
from netogeny.studies.study import TABLES, Study


class CompletedCells:
    """The state of each cell of a study's grid, in a few bytes a cell.

    `part` numbers the file that holds a cell's rows or its error, and is -1 for a cell that was
    never tried. A cell that failed when asked to record more keeps the rows that it had, and is
    among the `errors`. A `study` that lacks a cell which the folder holds is refused.
    """

    def __init__(self, folder: Folder, study: Study, settings: pl.DataFrame) -> None:
        self.folder = folder
        self.starts = np.append(0, settings["replicates"].to_numpy().cumsum())
        self.part = np.full(self.starts[-1], -1, np.int32)
        self.done = np.zeros(self.starts[-1], bool)
        self._kept = self.done.copy()
        self._grid = settings.select("setting", "model", "replicates", start=self.starts[:-1])
        self._wanted = {group.name: group.recording.text for group in study.groups}
        errors = [pl.DataFrame(schema={"cell": pl.Int64, "error": pl.String})]
        if self._holds_same_study(study):
            with folder.checked():
                for part in folder.sources("cells"):
                    rows = scan(folder.file("cells", part))
                    columns = "model", "setting", "replicate", "recorded", "error"
                    for _, some in slices(rows.select(columns)):
                        errors.append(self._enter(some, part))
        latest = pl.concat(errors).unique("cell", keep="last")
        self.errors = latest.filter(~self.done[latest["cell"].to_numpy()])

    @property
    def to_do(self) -> Int64s:
        """How many cells each setting lacks."""
        return np.diff(np.searchsorted(np.flatnonzero(~self.done), self.starts))

    def cells(self, rows: pl.DataFrame) -> Int64s:
        """Each row's place in the grid, or -1 if its cell is not there."""
        on = [name for name in ("setting", "model") if name in rows.columns]
        found = rows.select(*on, "replicate").join(self._grid, on, "left", maintain_order="left")
        inside = pl.col("replicate") <= pl.col("replicates")
        place = pl.when(inside).then(pl.col("start") + pl.col("replicate") - 1).otherwise(-1)
        return found.select(place).to_series().to_numpy()

    def _holds_same_study(self, study: Study) -> bool:
        if (manifest := self.folder.manifest()) is None:
            return False
        if study.seed not in (None, manifest["seed"]):
            raise self._different(f"its seed is {manifest['seed']}, not {study.seed}")
        if not self._wanted.keys() & (names := [group["name"] for group in manifest["groups"]]):
            raise self._different(f"its models are {', '.join(names)}")
        for table in {*TABLES, "comparisons"} - set(manifest["tables"]):
            if (file := self.folder.file(table)).exists():
                raise ValueError(f"{file} is not the study's own; move it elsewhere")
        return True

    def _enter(self, rows: pl.DataFrame, part: int) -> pl.DataFrame:
        """Take in rows of a part's list of cells, and give its errors."""
        group = pl.col("setting").str.extract("^([^:]*)")
        rows = rows.with_columns(cell=self.cells(rows), group=group)
        kept = rows.filter(pl.col("recorded").is_not_null())
        if (lost := kept.filter(cell=-1)).height:
            setting, replicate = lost.select("setting", "replicate").row(-1)
            raise self._different(f"it has replicate {replicate} of {setting}, and this has not")
        for (name, recorded), alike in kept.group_by("group", "recorded", maintain_order=True):
            words, cells = set(recorded.split()), alike["cell"].to_numpy()
            if dropped := words - set(self._wanted[name].split()):
                raise self._different(f"it has {min(dropped)} for {name}, and this has not")
            # The cells of a table that was deleted are computed again.
            tables = {word.partition(".")[0] for word in words} & set(TABLES)
            whole = all(self.folder.file(table, part).exists() for table in tables)
            self.part[cells], self._kept[cells] = part, True
            enough = whole and recorded == self._wanted[name]
            self.done[cells] = alike["error"].is_null().to_numpy() & enough
        failed = rows.filter(pl.col("error").is_not_null(), pl.col("cell") >= 0)
        cells = failed["cell"].to_numpy()
        self.part[cells[~self._kept[cells]]] = part
        return failed.select("cell", "error")

    def _different(self, reason: str) -> ValueError:
        return ValueError(
            f"{self.folder.path} holds a different study: {reason}. A folder can only gain cells; "
            "choose another"
        )


def slices(
    rows: pl.LazyFrame, start: int = 0, stop: int | None = None
) -> Iterator[tuple[int, pl.DataFrame]]:
    """A file's rows a window at a time, each with the number of its first row."""
    stop = rows.select(pl.len()).collect().item() if stop is None else stop
    for first in range(start, stop, WINDOW):
        yield first, rows.slice(first, min(WINDOW, stop - first)).collect()
