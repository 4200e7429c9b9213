"""The table of a survey, and what it adds up to in words."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from netogeny.core.phrases import counted, listed
from netogeny.core.result import Result
from netogeny.core.types import Floats
from netogeny.surveys.group_test import COVARIATES, FEWEST_NETWORKS, PERMUTATIONS


@dataclass(frozen=True)
class Survey(Result):
    """Many networks, side by side.

    Attributes
    ----------
    table : polars.DataFrame
        A row for each network: its `name` and `group`, its measures, their mean over rewired
        copies (``_null``) and z-score (``_z``), its verdicts, kind and ingredients, its `cluster`
        and place on the map, and the `error` if it could not be read or measured.
    differences : polars.DataFrame or None
        With groups, a row for each measure: its mean in each group, `p_value` and `verdict`.
    seed : int
        Passed as `rng`, it repeats the survey.
    points : numpy.ndarray
        A row for each network, NaN where it has no place. The Euclidean distance between two rows
        is that between the networks.

    See Also
    --------
    survey : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.survey([ng.example("karate")], basic=True, rng=1).finding
    'The survey covers 1 network.'
    """

    view = "survey"

    table: pl.DataFrame
    differences: pl.DataFrame | None
    seed: int
    points: Floats = field(repr=False)

    @property
    def failures(self) -> pl.DataFrame:
        """The `name` and `error` of each network that has no results."""
        return self.table.select("name", "error").drop_nulls()

    @property
    def finding(self) -> str:
        """Which measures differ between the groups, or else how the networks cluster."""
        done = self.table.height - self.failures.height
        said = [] if self.differences is None else [_differences(self.differences)]
        sizes = self.table.get_column("cluster", default=pl.Series([])).drop_nulls().value_counts()
        shape = ""
        if sizes.height > 1:
            counts = [f"{count:,}" for count in sizes["count"].sort(descending=True)]
            shape = f", which fall into {sizes.height} clusters (of {listed(counts)})"
        elif sizes.height:
            shape = ", which form no distinct clusters"
        said.append(f"The survey covers {counted(done, 'network')}{shape}.")
        if self.failures.height:
            said.append(f"{self.failures.height:,} more could not be read or measured.")
        if "group" in self.table and (left := self.table["group"].null_count()):
            said.append(f"No group was given for {left:,}.")
        if self.differences is not None and self.differences.height:
            measured = self.table.filter(pl.col("error").is_null())["group"].drop_nulls()
            counted_groups = measured.value_counts().filter(pl.col("count") < FEWEST_NETWORKS)
            if small := [repr(name) for name in counted_groups["group"].sort()]:
                said.append(
                    f"Groups of under {FEWEST_NETWORKS} networks were not tested: {listed(small)}."
                )
        return " ".join(said)

    @property
    def method(self) -> str:
        """What was done, for a paper's methods paragraph."""
        tests = (
            " Groups were compared on each measure's excess over those copies, allowing for the "
            "number of nodes and the mean degree where these vary by over 10%. Whole networks "
            f"were permuted {PERMUTATIONS:,} times, and p-values allow for all measures tested."
        )
        return (
            f"Each network was held against up to {self.table['samples'].max() or 0!s} rewired "
            f"copies with its degrees (seed {self.seed})."
        ) + tests * (self.differences is not None)

    def to_dict(self) -> dict[str, Any]:
        return {"finding": self.finding, **super().to_dict(), "method": self.method}


def _differences(tests: pl.DataFrame) -> str:
    if tests.is_empty():
        return f"No test was made: it takes two groups of {FEWEST_NETWORKS} networks or more."
    names = tests.filter(verdict="differs")["measure"].to_list()
    sizes = [
        name.replace("nodes", "size").replace("_", " ") for name in names if name in COVARIATES
    ]
    structure = [name.removeprefix("excess_").replace("_", " ") for name in names[len(sizes) :]]
    if tests["verdict"].str.starts_with("confounded").any():
        return (
            f"The groups lie too far apart in {listed(sizes) or 'size or density'} to tell whether "
            "their structure differs too. Compare networks of like size and density."
        )
    if structure:
        also = f" They also differ in {listed(sizes)}." * bool(sizes)
        return (
            f"The groups differ in {listed(structure)}, beyond what size and density explain.{also}"
        )
    if sizes:
        return f"The groups differ in {listed(sizes)}, but not clearly in structure."
    return "No measure differs clearly between the groups."
