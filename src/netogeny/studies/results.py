"""A finished study, as its folder holds it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from netogeny.core.files import PathLike
from netogeny.core.result import Result, plain
from netogeny.studies.laws import law_table
from netogeny.studies.panels import Panel, panels
from netogeny.studies.storage.folder import KEY, Folder, scan
from netogeny.studies.storage.tables import StoredTables
from netogeny.studies.summaries import answers, measure_summary, verdict_counts


@dataclass(frozen=True)
class StudyResults(StoredTables, Result):
    """The tables of a study: ``results["measures"]`` reads one, and `scan` does so lazily.

    Attributes
    ----------
    cells, computed
        How many cells the study has, and how many of them this run had to do.
    failures
        The `setting`, `replicate` and `error` of each cell that failed.
    """

    view = "studies"

    @cached_property
    def summary(self) -> pl.DataFrame:
        """Each setting's `mean` of each `measure`, its `standard_error` and the runs' range."""
        return measure_summary(self)

    @cached_property
    def verdicts(self) -> pl.DataFrame:
        """How many runs of each setting had each verdict on their tail."""
        return verdict_counts(self)

    @cached_property
    def answers(self) -> pl.DataFrame:
        """Whether each model is scale-free, judged at the largest size that was run."""
        return answers(self)

    @cached_property
    def laws(self) -> pl.DataFrame:
        """Each `setting`'s growth laws, with 95% intervals over its runs, beside theory."""
        return law_table(self, self["settings"]["setting"])

    @cached_property
    def panels(self) -> list[Panel]:
        """The report's curves, with their bands and theory, for `netogeny.plots.study_chart`."""
        return panels(self)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | plain({"summary": self.summary, "answers": self.answers})


def open_study(folder: PathLike) -> StudyResults:
    """Open the folder that `run_study` wrote, in this release or any earlier one.

    Parameters
    ----------
    folder : path
        The folder of a finished study.

    Returns
    -------
    StudyResults
        The tables, which are read only when they are asked for.

    See Also
    --------
    run_study : Write the folder, or finish it.

    Examples
    --------
    >>> import tempfile
    >>> from netogeny import run_study
    >>> with tempfile.TemporaryDirectory() as out:
    ...     _ = run_study({"replicates": 3, "models": {"ba": {"n": 50, "m": 2}}}, out, report=False)
    ...     open_study(out).cells
    3
    """
    files = Folder(folder)
    if (manifest := files.manifest()) is None:
        raise ValueError(f"{files.path} holds no study")
    if not manifest["complete"]:
        raise ValueError(f"the study in {files.path} is unfinished; run it again to finish it")
    with files.checked():
        cells = scan(files.file("cells"))
        count = cells.select(pl.len()).collect().item()
        failures = cells.filter(pl.col("error").is_not_null()).select(*KEY, "error").collect()
    return StudyResults(
        title=manifest["title"],
        folder=files.path.absolute(),
        seed=manifest["seed"],
        tables=tuple(manifest["tables"]),
        cells=count,
        computed=0,
        failures=failures,
        manifest=manifest,
    )
