"""What a study will take, estimated from the sizes of its graphs before any is drawn."""

import math
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

from netogeny.core.files import PathLike
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import thread_count
from netogeny.core.result import Result
from netogeny.models.base import Model, parameters
from netogeny.studies.storage.completed import CompletedCells
from netogeny.studies.storage.folder import Folder
from netogeny.studies.study import Group, Recording, Study, written
from netogeny.studies.study_file import StudyLike, inside, read_study

# The columns of the table of settings that say what each will take.
ESTIMATES = ("replicates", "cell_seconds", "cell_bytes")

_DISTANCES = {"mean_distance", "diameter"}
_TRIANGLES = {"triangles", "transitivity", "average_clustering"}


@dataclass(frozen=True)
class StudyPlan(Result):
    """The cells of a study. Estimates are rough: expect to be within a factor of 3.

    `table` has a row for each setting, with the cells that are left `to_do` and the time and
    memory of one. `seconds` is for all of them on one core, and `memory` for the largest.
    """

    view = "studies"

    title: str
    cells: int
    to_do: int
    seconds: float
    memory: float
    threads: int
    table: pl.DataFrame = field(compare=False)


def plan_study(
    study: StudyLike,
    out: PathLike | None = None,
    *,
    seed: int | None = None,
    replicates: int | None = None,
) -> StudyPlan:
    """Check a study and estimate its time and memory, without running or writing anything.

    Parameters
    ----------
    study : str, path or mapping
        A TOML file, ``"growth"`` or ``"random-graphs"``, or a mapping with a study file's keys.
    out : path, optional
        A folder that holds part of the study. Its finished cells are not counted.
    seed, replicates : int, optional
        These replace the values at the top of the file.

    Returns
    -------
    StudyPlan
        The cells that are left, and what they will take.

    See Also
    --------
    run_study : Run it.

    Notes
    -----
    Takes time in proportion to the number of settings.

    Examples
    --------
    >>> plan_study({"replicates": 5, "models": {"ba": {"n": 1000, "m": [1, 2, 3]}}}).cells
    15
    """
    read = read_study(study, seed=seed, replicates=replicates)
    settings = settings_table(read)
    to_do = (
        settings["replicates"] if out is None else CompletedCells(Folder(out), read, settings).to_do
    )
    table = settings.select("setting", *ESTIMATES, to_do=to_do)
    left = table.filter(pl.col("to_do") > 0)
    return StudyPlan(
        title=read.title,
        cells=int(table["replicates"].sum()),
        to_do=int(left["to_do"].sum()),
        seconds=float((left["to_do"] * left["cell_seconds"]).sum()),
        memory=float(left["cell_bytes"].to_numpy().max(initial=0)),
        threads=thread_count(),
        table=table,
    )


def settings_table(study: Study) -> pl.DataFrame:
    """Build every setting, so that an impossible one is refused now; give its values and cost."""
    names = list(dict.fromkeys(name for group in study.groups for name in group.values))
    frames = []
    for group in study.groups:
        with inside(f"[models.{group.name}]"):
            frames += _settings_of(group, names)
    table = pl.concat(frames, how="diagonal_relaxed")
    return table.select("group", "model", "setting", *names, *ESTIMATES)


def _settings_of(group: Group, names: list[str]) -> list[pl.DataFrame]:
    settings, frames = group.settings(), []
    while some := list(islice(settings, 4096)):
        costs = [estimate(setting.model, group.recording) for setting in some]
        columns = {"setting": pl.Series([setting.name for setting in some])}
        for name in {parameter.name for parameter in parameters(type(some[0].model))} & {*names}:
            values = [_cell(getattr(setting.model, name)) for setting in some]
            if values[0] is not None:
                columns[name] = pl.Series(values, strict=False)
        frames.append(
            pl.DataFrame(columns).with_columns(
                group=pl.lit(group.name),
                model=pl.lit(group.model),
                replicates=pl.lit(group.replicates, pl.Int64),
                cell_seconds=pl.Series([seconds for seconds, _ in costs]),
                cell_bytes=pl.Series([memory for _, memory in costs]),
            )
        )
    return frames


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float | str):
        return value
    return written(value.tolist() if hasattr(value, "tolist") else value)


def estimate(model: Model, recording: Recording) -> tuple[float, float]:
    """Estimate the seconds and bytes of one cell.

    Each term is a kernel's count of steps times its rough time a step on one core.
    """
    n, edges = model.n_nodes, model.expected_edges
    size = n + edges
    seconds = 1e-4 + 5e-8 * size + 1e-8 * getattr(model, "sampling_work", 0)
    # A node's neighbours are listed for each edge, or in a dense graph matched 512 at a time.
    listing = 1e-9 * edges * math.sqrt(edges) * min(1, 4 * math.sqrt(edges) / max(n, 1))
    for name in recording.measures:
        seconds += 2e-5 + 2e-9 * size
        seconds += min(listing, 1e-11 * edges * n) * (name in _TRIANGLES)
        if name in _DISTANCES:
            seconds += 6e-11 * min(n, max(512, recording.sources or n)) * (8 * n + edges)
    followed = set(recording.trajectory)
    if followed:
        seconds += 2e-3 + 5e-8 * size * len(followed)
        seconds += min(listing, 1e-10 * edges * n) * bool(followed & _TRIANGLES)
        sources = min(n, recording.sources or max(64, 1e10 / size))
        seconds += 1e-10 * sources * (40 * n + edges) * bool(followed & _DISTANCES)
    seconds += 0.005 * recording.tail + (1e-3 + 2e-8 * size) * recording.age
    seconds += (1e-3 + 5e-8 * size) * len(recording.percolation)
    return seconds, float(graph_bytes(n, edges) * (2 if followed else 1))
