"""Two-sample tests between the stored replicates of matching settings."""

from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.parallel import parallel_map
from netogeny.core.types import Array
from netogeny.nulls.two_sample import compare_samples
from netogeny.studies.storage.folder import Folder, scan
from netogeny.studies.study import Study, stream

# The stated limit on the tests of one study.
MAX_PAIRS = 10**4

# Pairs whose stored rows are read into memory together.
_PAIRS_AT_ONCE = 64
_COLUMNS: Any = (
    dict.fromkeys(("first", "second", "on"), pl.String)
    | dict.fromkeys(("first_graphs", "second_graphs"), pl.Int64)
    | dict.fromkeys(("statistic", "standard_error", "p_value"), pl.Float64)
)


class Pair(NamedTuple):
    """Two settings, and what they are compared `on`: "degrees" or a measure."""

    first: str
    second: str
    on: str


def matched_pairs(study: Study, settings: pl.DataFrame) -> list[Pair]:
    """Pair the settings that agree on each parameter for which both groups list a common value."""
    groups, pairs = {group.name: group for group in study.groups}, []
    for comparison in study.comparisons:
        a, b = (settings.filter(group=name) for name in comparison.models)
        listed = [set(groups[name].values) for name in comparison.models]
        shared = [name for name in sorted(listed[0] & listed[1]) if {*a[name]} & {*b[name]}]
        left, right = (
            side.lazy().select("setting", *shared, spec=spec_column(), group=pl.lit(0))
            for side in (a, b)
        )
        joined = left.join(right, on=["group", *shared], maintain_order="left_right")
        apart = joined.filter(pl.col("spec") != pl.col("spec_right"))
        found = apart.select("setting", "setting_right").head(MAX_PAIRS + 1).collect().rows()
        if not found:
            names = " and ".join(comparison.models)
            raise ValueError(f"[[compare]]: {names} have no two settings that match and differ")
        pairs += [Pair(first, second, on) for on in comparison.on for first, second in found]
    if len(pairs) > MAX_PAIRS:
        raise TooLargeError(f"[[compare]] asks for more than the limit of {MAX_PAIRS:,} tests")
    return pairs


def spec_column() -> pl.Expr:
    """Each setting's spec, which is its name with the model in place of the group."""
    return pl.col("model") + pl.col("setting").str.replace("^[^:]*", "")


def compared(
    folder: Folder, pairs: list[Pair], seed: int, executor: Executor | None
) -> pl.DataFrame:
    """Test each pair. A side with fewer than two finished cells leaves the test undefined."""
    rows = []
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        some = pairs[start : start + _PAIRS_AT_ONCE]
        names = {name for pair in some for name in pair[:2]}
        stored = {on: _samples(folder, names, on) for on in {pair.on for pair in some}}
        jobs = [(p, stored[p.on].get(p.first, []), stored[p.on].get(p.second, [])) for p in some]
        rows += parallel_map(partial(_test, seed), jobs, executor=executor, label="Comparing")
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def histograms(rows: pl.DataFrame) -> Array:
    """One setting's rows of the degrees table, as a row of counts for each replicate."""
    run, degree = rows["replicate"].rle_id().to_numpy(), rows["degree"].to_numpy()
    counts = np.zeros((run[-1] + 1, degree.max() + 1), np.int64)
    counts[run, degree] = rows["nodes"].to_numpy()
    return counts


def _samples(folder: Folder, names: set[str], on: str) -> dict[str, Any]:
    file = folder.file("degrees" if on == "degrees" else "measures")
    if not file.exists() or (on != "degrees" and on not in scan(file).collect_schema()):
        return {}
    rows = scan(file).filter(pl.col("setting").is_in(names)).collect()
    return {
        name: histograms(own) if on == "degrees" else own[on].to_numpy()
        for (name,), own in rows.group_by("setting")
    }


def _test(seed: int, job: tuple[Pair, Any, Any]) -> tuple[Any, ...]:
    pair, a, b = job
    if min(len(a), len(b)) < 2:
        return *pair, len(a), len(b), np.nan, np.nan, np.nan
    test = compare_samples(a, b, rng=stream(seed, *pair))
    return *pair, *test.graphs, test.statistic, test.standard_error, test.p_value
