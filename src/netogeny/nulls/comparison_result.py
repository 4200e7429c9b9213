"""The result of `compare`, and its sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from netogeny.core.phrases import counted, listed, percent
from netogeny.core.result import Result
from netogeny.models.base import Model
from netogeny.models.rewiring.constraints import KEPT
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES
from netogeny.nulls.ladder import (
    CLOSE,
    in_words,
    ladder_finding,
    lowest_rungs,
    reproduces,
    rungs_among,
)
from netogeny.nulls.small_world import MEASURES, SmallWorld, small_world_of

if TYPE_CHECKING:
    import polars as pl

# A null that holds more than this share of the real edges is more a copy than a model.
_MOSTLY_COPIED = 0.5


@dataclass(frozen=True)
class Comparison(Result):
    """Each measure of a network against random graphs from each of several models.

    Attributes
    ----------
    table : polars.DataFrame
        A row for each `measure` and `model`: the `observed` value; the formula's `theory` and any
        `caveat` on it; the `mean`, `sd` and central 95% range (`low`, `high`) of the samples; `z`;
        the Monte Carlo `p_value` (two-sided), `p_lower` and `p_upper`; and a `verdict`, one of
        "higher", "lower", "typical", "fixed" (by the model) and "undefined", with its `reason`.
        Rows are tested one by one at 5%.
    models : dict of str to Model
        The fitted models, by their labels in the table. A rung of the ladder of nulls is labelled
        by what it adds, as in "+triangles".
    samples : int
        Graphs drawn from each model.
    sampled_distances : bool
        Whether mean distances were estimated from sampled sources.
    notes : tuple of str
        What a reader should know about the models and the samples.
    simulated : polars.DataFrame
        Every sample's values.
    weight, length : str or None
        The edge attributes that were asked for as strengths and as lengths.

    See Also
    --------
    compare : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = ng.compare(ng.example("karate"), "er", measures="max_degree", samples=39, rng=1)
    >>> found.row("max_degree", "er")["verdict"]
    'higher'
    """

    view = "comparison"

    table: "pl.DataFrame"
    models: dict[str, Model]
    samples: int
    sampled_distances: bool
    notes: tuple[str, ...]
    simulated: "pl.DataFrame" = field(repr=False)
    weight: str | None = None
    length: str | None = None

    def row(self, measure: str, model: str) -> dict[str, Any] | None:
        """Look up one row of the table.

        Parameters
        ----------
        measure, model : str
            The measure's name and the model's label.

        Returns
        -------
        dict or None
            The row by column, or None if the two were not compared.
        """
        rows = self.table.iter_rows(named=True)
        return next((r for r in rows if (r["measure"], r["model"]) == (measure, model)), None)

    @property
    def titles(self) -> dict[str, str]:
        """What tables and figures call each model: its title, unless two of a family take part."""
        rungs = {f"+{word}": f"+ {name}" for word, name in KEPT.items()}
        return {
            label: model.title if label == model.name else rungs.get(label, label)
            for label, model in self.models.items()
        }

    @property
    def explained_by(self) -> dict[str, str | None]:
        """For each measure, the lowest rung of the ladder that reproduces it, or None if none does.

        The rungs are "degrees" and the words of `keep`. A rung reproduces a measure if the network
        is typical of its samples or within 5% of their mean. Undefined measures are left out.
        """
        return lowest_rungs(self.table.iter_rows(named=True), rungs_among(self.models))

    @cached_property
    def small_world(self) -> SmallWorld | None:
        """The verdict, if clustering and distance were held against the network's own degrees."""
        null = self.models.get(Configuration.name)
        if not isinstance(null, Configuration) or null.start is None:
            return None
        clustering, distance = (self.row(name, null.name) for name in MEASURES)
        plain = not (null.keep or null.start.directed or self.weight or self.length)
        if not (clustering and distance and plain):
            return None
        return small_world_of(null, clustering, distance)

    @property
    def finding(self) -> str:
        """The answer in words: what each rung explains, or else where each model misses."""
        rungs = rungs_among(self.models)
        sentences = [self._against(label) for label in self.models if label not in rungs]
        if self._is_own_rewiring(rungs):
            sentences.insert(
                0, "It is the only network with its degrees, so they fix every measure."
            )
        elif len(rungs) > 1:
            ladder = ladder_finding(self.explained_by, rungs.values(), self.weight is not None)
            sentences[:0] = ladder, self._copying(rungs)
        else:
            sentences[:0] = map(self._against, rungs)
        # The first sentence is the headline: too few samples must not read as no difference.
        sentences.insert(
            0 if self.samples < ENOUGH_FOR_TWO_SIDES else len(sentences), self._too_few()
        )
        return " ".join(filter(None, sentences)) or "No measure could be tested."

    def _too_few(self) -> str:
        """Name the measures that have a value beyond every sample, and yet no verdict."""
        untested = self.table.filter(self.table["p_value"].is_not_nan(), verdict="undefined")
        if not (names := [in_words(name) for name in dict.fromkeys(untested["measure"])]):
            return ""
        return (
            f"In {listed(names)} the network lies beyond all of a model's samples, but they are "
            "too few for a verdict."
        )

    def _is_own_rewiring(self, rungs: Mapping[str, str]) -> bool:
        null = self.models.get(Configuration.name)
        if not isinstance(null, Configuration) or null.name not in rungs:
            return False
        verdicts = {row["verdict"] for row in self.table.to_dicts() if row["model"] in rungs}
        if null.keep or null.method != "uniform" or verdicts - {"undefined"} != {"fixed"}:
            return False
        return not null.mixing().possible

    def _copying(self, rungs: Mapping[str, str]) -> str:
        """Warn of the rungs that explain something while they are close to being the network."""
        explaining, doubts = set(self.explained_by.values()), []
        for label, rung in rungs.items():
            null = self.models[label]
            if rung not in explaining or not isinstance(null, Configuration) or not null.keep:
                continue
            mixing = null.mixing()
            left = max(mixing.edges_left, 0 if mixing.mixed else mixing.shares_left[-1])
            if left > _MOSTLY_COPIED and rung not in ("edges", "strengths"):
                doubts.append(f"{percent(left)} when they keep {KEPT[rung]}")
        if not doubts:
            return ""
        return f"Swaps leave most real edges in place ({listed(doubts)}), so that is weak evidence."

    def _against(self, label: str) -> str:
        model = self.models[label]
        rows = [r for r in self.table.filter(model=label).to_dicts() if r["verdict"] != "undefined"]
        name = f"the {model.title} model" if label == model.name else label
        if isinstance(model, Configuration) and model.start is not None:
            name = model.description
        if not rows:
            return ""
        clauses = []
        for way in ("higher", "lower"):
            apart = [row for row in rows if row["verdict"] == way and not reproduces(row)]
            if titles := [in_words(row["measure"]) for row in apart]:
                clauses.append(f"{way} in {listed(titles)}")
        if not clauses:
            other = "other " if self.samples < ENOUGH_FOR_TWO_SIDES and self._too_few() else ""
            return f"Against {name}, no {other}measure is clearly different."
        return f"Against {name}, it is {', and '.join(clauses)}."

    @property
    def method(self) -> str:
        """How the measures were tested."""
        titles = ", ".join(self.titles.values())
        sentences = [
            f"Each measure was compared with {counted(self.samples, 'graph')} drawn from each "
            f"fitted model ({titles}) by a two-sided Monte Carlo test."
        ]
        if self.sampled_distances:
            sentences.append("Their mean distances are estimated from sampled sources.")
        if len(rungs_among(self.models)) > 1:
            sentences.append(
                f"A rung explains a measure that passes the test or is within {CLOSE:.0%} of its "
                "mean. It does so by construction for what it keeps."
            )
        return " ".join(sentences)

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain data, with the finding and the small-world verdict."""
        world = self.small_world
        return super().to_dict() | {
            "finding": self.finding,
            "explained_by": self.explained_by,
            "small_world": world and world.to_dict(),
        }
