"""Running a study from its file to its folder."""

import secrets
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import polars as pl

from netogeny import __version__
from netogeny.core.checks import Whole
from netogeny.core.files import PathLike
from netogeny.core.limits import how_many_fit
from netogeny.core.parallel import serial_blas, thread_count
from netogeny.core.progress import stage
from netogeny.studies.comparisons import compared, matched_pairs
from netogeny.studies.cost import ESTIMATES, settings_table
from netogeny.studies.execution.batches import Cell
from netogeny.studies.execution.dispatch import Batcher, dispatch
from netogeny.studies.execution.workers import LocalWorkers
from netogeny.studies.results import StudyResults, open_study
from netogeny.studies.storage.completed import CompletedCells
from netogeny.studies.storage.folder import Folder, Journal, write_table
from netogeny.studies.storage.merging import merge_table
from netogeny.studies.study import TABLES, Group, Study
from netogeny.studies.study_file import StudyLike, read_study

# Tasks assumed to run at once on an executor, which has no way to say.
USUAL_WORKERS = 32

# The memory of a worker process that has imported NumPy and Numba, before it holds any graph.
_PROCESS_BYTES = 2e8


@serial_blas()
def run_study(
    study: StudyLike,
    out: PathLike,
    *,
    executor: Executor | None = None,
    workers: int | None = None,
    seed: int | None = None,
    replicates: int | None = None,
    report: bool = True,
) -> StudyResults:
    """Run every cell of a study that the folder `out` lacks, and write its tables and report.

    A cell is one sample of one setting. Its random numbers depend only on the seed, the model,
    its parameters and the replicate's number, so the tables are the same wherever and in however
    many goes the cells ran. A cell that raises an error is listed in the result's `failures`, and
    is tried again by the next run.

    Parameters
    ----------
    study : str, path or mapping
        A TOML file, ``"growth"`` or ``"random-graphs"``, or a mapping with a study file's keys.
    out : path
        A new or empty folder, or one that holds part of this study.
    executor : concurrent.futures.Executor, optional
        Where cells run; by default on every core of this machine. Workers need no shared disk.
    workers : int, optional
        How many tasks run at once, if not the number of cores, or 32 on an `executor`.
    seed, replicates : int, optional
        These replace the values at the top of the file. With no seed, a new folder draws one.
    report : bool, optional
        Whether to write ``report.html``.

    Returns
    -------
    StudyResults
        The tables, which are read from the folder when they are asked for.

    See Also
    --------
    plan_study : Estimate the time and memory first.
    open_study : Open the folder again later.

    Notes
    -----
    Rows stay on disk. Memory is that of the running cells, and some bytes for each of the others.

    Examples
    --------
    >>> import tempfile
    >>> grid = {"seed": 1, "replicates": 2, "models": {"ba": {"n": 50, "m": [1, 2]}}}
    >>> with tempfile.TemporaryDirectory() as out:
    ...     run_study(grid, out, report=False)["measures"]["mean_degree"].to_list()
    [1.96, 1.96, 3.84, 3.84]
    """
    read, folder = read_study(study, seed=seed, replicates=replicates), Folder(out)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(f"executor must be a concurrent.futures.Executor; got {executor!r}")
    if workers is None:
        workers = USUAL_WORKERS if executor else how_many_fit(_PROCESS_BYTES, thread_count())
    workers = Whole(1, 10**6)("workers", workers)
    settings = settings_table(read)
    pairs = matched_pairs(read, settings)
    with folder.locked(), folder.checked(), ExitStack() as stack:
        completed = CompletedCells(folder, read, settings)
        if (before := folder.manifest()) is None:
            seed = secrets.randbelow(10**9) if read.seed is None else read.seed
            folder.write_manifest(before := _manifest(read, seed, [], complete=False))
        seed = int(before["seed"])
        local = None
        if executor is None:
            executor = local = stack.enter_context(LocalWorkers(workers))
        left = settings.with_columns(to_do=completed.to_do)
        _compute(Batcher(seed, _cells(read, settings, completed)), left, folder, executor, workers)
        tables = sorted({name for group in read.groups for name in group.recording.tables})
        tables += ["comparisons"] * bool(pairs) + ["settings", "cells"]
        folder.write_manifest(_manifest(read, seed, {*tables, *before["tables"]}, complete=False))
        (folder.path / "report.html").unlink(missing_ok=True)
        with stage("Writing tables"):
            _write_tables(CompletedCells(folder, read, settings), settings.drop(ESTIMATES))
        if pairs:
            write_table(compared(folder, pairs, seed, local), folder.file("comparisons"))
        else:
            folder.file("comparisons").unlink(missing_ok=True)
        tables = [name for name in tables if folder.file(name).exists()]
        folder.write_manifest(_manifest(read, seed, tables, complete=True))
        results = replace(open_study(out), computed=int(left["to_do"].sum()))
        if report:
            results.to_html(folder.path / "report.html", executor=local)
    return results


def _cells(
    study: Study, settings: pl.DataFrame, completed: CompletedCells
) -> Iterator[tuple[Group, Iterator[Cell]]]:
    """The cells that are left, made as they are asked for."""
    settings = settings.select("group", "cell_seconds", "cell_bytes", start=completed.starts[:-1])

    def of(group: Group) -> Iterator[Cell]:
        rows = settings.filter(group=group.name).iter_rows()
        for setting, (_, seconds, size, start) in zip(group.settings(), rows, strict=True):
            for replicate, done in enumerate(completed.done[start : start + group.replicates], 1):
                if not done:
                    yield Cell(setting, replicate, seconds, size)

    return ((group, of(group)) for group in study.groups)


def _compute(
    batcher: Batcher, left: pl.DataFrame, folder: Folder, executor: Executor, workers: int
) -> None:
    here = isinstance(executor, LocalWorkers | ThreadPoolExecutor | ProcessPoolExecutor)
    work = float((left["to_do"] * left["cell_seconds"]).sum())
    journal = Journal(folder)
    with (
        stage(f"Running {int(left['to_do'].sum()):,} cells", work) as advance,
        closing(dispatch(batcher, executor, workers, shares_memory=here)) as arrivals,
    ):
        try:
            for finished in arrivals:
                for batch, outcome in finished:
                    journal.add(batch, outcome)
                    advance(sum(cell.seconds for cell in batch.cells))
                if journal.due:
                    journal.write()
        finally:
            journal.write()


def _write_tables(completed: CompletedCells, labels: pl.DataFrame) -> None:
    """The list of cells goes last: until then the parts still say where every row is."""
    write_table(labels, completed.folder.file("settings"))
    for table in (*TABLES, "cells"):
        try:
            merge_table(completed, table, labels)
        finally:
            for window in completed.folder.unfinished.glob("window-*"):
                window.unlink()
    completed.folder.drop_parts()


def _manifest(study: Study, seed: int, tables: Iterable[str], complete: bool) -> dict[str, Any]:
    return {
        "netogeny": __version__,
        "complete": complete,
        "seed": seed,
        "title": study.title,
        "tables": sorted(tables),
        "groups": [
            {
                "name": group.name,
                "title": group.title,
                "model": group.model,
                "parameters": list(group.values),
                "across": group.across,
            }
            for group in study.groups
        ],
        "study": study.document,
    }
