"""The candidates of `identify` in order, and what they add up to in words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, listed, number
from netogeny.core.result import Result
from netogeny.mechanisms.adequacy import (
    FEWEST_SAMPLES,
    LEVEL,
    PLAIN_MISS,
    SCREENS,
    Candidate,
    Check,
    Verdict,
)
from netogeny.mechanisms.fingerprint import FEATURES, NEAR, SOURCES
from netogeny.mechanisms.near_fit import MOST_NOISE
from netogeny.models.base import Model, parameters

if TYPE_CHECKING:
    import polars as pl

# Models named in one sentence. Any more are counted.
_MOST_NAMED = 4
# A model that was simulated only once is named if it is this close, half of what counts as near.
_ALIKE = NEAR / 2


@dataclass(frozen=True)
class Identification(Result):
    """Every candidate for a network: those that fit, simplest first, then the rest, closest first.

    The order is no ranking by probability. A model that fits could have made the network, which
    does not show that it did.

    Attributes
    ----------
    nodes, edges : int
        The size of the simple network.
    directed : bool
        Whether the network has a direction, which the features ignore.
    candidates : tuple of Candidate
        Each model, with its verdict and its evidence.

    See Also
    --------
    identify : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.identify(ng.example("karate"), "er", rng=1).candidates[0].verdict
    'rejected'
    """

    view = "identification"

    nodes: int
    edges: int
    directed: bool
    candidates: tuple[Candidate, ...]

    @property
    def fitting(self) -> list[Candidate]:
        """The candidates that fit, which the data cannot tell apart, simplest first."""
        return self.judged("fits")

    @property
    def best(self) -> Model | None:
        """The simplest model that fits, or None. It is a mechanism if any mechanism fits."""
        return self.fitting[0].model if self.fitting else None

    @property
    def nearest(self) -> Model | None:
        """The model that fits or nearly fits, or None. Any mechanism comes before a description."""
        close = self.judged("fits", "nearly fits")
        mechanisms = [c for c in close if not c.borrows]
        # The first of each verdict is its best. A fit gives way only to a closer near fit.
        firsts = {c.verdict: c for c in reversed(mechanisms or close)}.values()
        return min(firsts, key=lambda c: c.distance).model if close else None

    def judged(self, *verdicts: Verdict) -> list[Candidate]:
        """The candidates with any of these verdicts."""
        return [candidate for candidate in self.candidates if candidate.verdict in verdicts]

    @property
    def table(self) -> "pl.DataFrame":
        """One row a candidate, ending in the data's z-score on each feature."""
        import polars as pl

        rows = [
            candidate.to_dict()
            | {"misses": ", ".join(check.feature for check in candidate.misses)}
            | {f"z_{check.feature}": check.z for check in candidate.checks}
            for candidate in self.candidates
        ]
        schema: dict[str, Any] = {
            **dict.fromkeys(["name", "title", "spec", "borrows", "verdict"], str),
            "p_value": float,
            "distance": float,
            "samples": int,
            "missing": float,
            "spurious": float,
            "misses": str,
            "reason": str,
            **{f"z_{feature.name}": float for feature in FEATURES},
        }
        return pl.DataFrame({key: [row.get(key) for row in rows] for key in schema}, schema)

    @property
    def finding(self) -> str:
        """Which mechanism fits, or nearly fits, or that none does."""
        fits, rejected, undecided = self.fitting, self.judged("rejected"), self.judged("undecided")
        unsettled = self.judged("undecided", "not tested")
        if (near := self.judged("nearly fits")) and near[0].model is self.nearest:
            return _what_nearly_fits(near, [c for c in fits if not c.borrows])
        if self._screened and not any(candidate.checks for candidate in self.candidates):
            return _what_one_simulation_shows(self._near)
        if not fits and not rejected and not undecided:
            if not unsettled:
                return "No candidate model applies to this network."
            return (
                f"No model could be tested: at {counted(self.edges, 'edge')}, this network needs "
                "more simulation than the budget allowed. Run identify with a larger one, or none."
            )
        simulated = sum(candidate.samples > 0 for candidate in self.candidates)
        if fits:
            sentences = [_what_fits(fits)]
        elif undecided:
            return _what_stands(undecided[0], [*undecided[1:], *self._near])
        elif self._screened:
            tested = sum(candidate.samples > 0 for candidate in rejected)
            sentences = [
                f"Of {counted(simulated, 'model')} simulated, the budget paid for a test of the "
                + ("closest, which does" if tested == 1 else f"{tested} closest, which do")
                + " not fit this network."
            ]
            unsettled = []
        else:
            sentences = [_none_fits(rejected, bool(unsettled))]
        if unsettled:
            sentences.append(f"The budget did not reach a verdict on {_named(unsettled)}.")
        return " ".join(sentences)

    @property
    def _near(self) -> list[Candidate]:
        return [c for c in self.judged("not tested") if c.distance <= _ALIKE]

    @property
    def _screened(self) -> bool:
        return any(candidate.samples == 1 for candidate in self.candidates)

    @property
    def method(self) -> str:
        """What was done, for a paper's methods paragraph."""
        if not (most := max(candidate.samples for candidate in self.candidates)):
            return "No model was simulated."
        if most == 1:
            return "Candidate models were fitted and simulated once, and none was tested."
        sampled = f" (from {SOURCES} sampled sources)" if self.nodes > SOURCES else ""
        features = [f.title + sampled * (f.name == "mean_distance") for f in FEATURES]
        screens = [f"{z:g} after {count}" for count, z in SCREENS.items()]
        which = "Each candidate model was fitted and"
        if self._screened:
            which = "Candidate models were fitted and simulated once; each of the closest was then"
        return (
            f"{which} simulated up to {most} times, and compared with "
            f"the simple undirected network on {listed(features)}. A model was rejected if the "
            f"network's largest |z| had a Monte Carlo p-value of at most {LEVEL}, or exceeded "
            f"{listed(screens, 'or')} simulations, for an overall level of 5%."
        ) + (
            " The closest mechanisms were then fitted again with up to "
            f"{MOST_NOISE:.0%} of their edges missing, and as many spurious."
        ) * bool(self.judged("nearly fits"))

    def to_dict(self) -> dict[str, Any]:
        return {
            "best": self.fitting[0].name if self.fitting else None,
            "nearest": self.nearest and self.nearest.name,
            "finding": self.finding,
            **super().to_dict(),
            "method": self.method,
        }


def ranked(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """Order by verdict; those that look right, by `complexity`; then by distance."""

    def place(c: Candidate) -> tuple[float, ...]:
        simplicity: tuple[float, ...] = ()
        if c.model and c.verdict in ("fits", "undecided"):
            off = max(abs(check.z) for check in c.checks) if c.verdict == "undecided" else 0
            simplicity = max(off, PLAIN_MISS), *complexity(c.model)
        elif c.verdict == "nearly fits":
            simplicity = (c.score,)
        distance = math.inf if math.isnan(c.distance) else c.distance
        return get_args(Verdict).index(c.verdict), *simplicity, distance

    return tuple(sorted(candidates, key=place))


def complexity(model: Model) -> tuple[int, ...]:
    """Put mechanisms first, then those that explain direction, then those with fewer numbers.

    Numbers in arrays count. Among equals, whole numbers are simpler than real ones.
    """
    values = [getattr(model, parameter.name) for parameter in parameters(type(model))]
    values = [value.degrees if isinstance(value, Graph) else value for value in values]
    many = sum(np.size(value) for value in values if isinstance(value, np.ndarray | tuple | list))
    single = [value for value in model.settings.values() if not isinstance(value, str | bool)]
    real = sum(isinstance(value, float) for value in single)
    return bool(model.borrows), not getattr(model, "directed", False), len(single) + many, real


def _what_fits(fits: Sequence[Candidate]) -> str:
    first, *others = [c for c in fits if not c.borrows] or fits
    evidence = f"all {len(FEATURES)} features tested (p = {number(first.p_value, 2)})"
    if first.borrows:
        return (
            f"No mechanism tested fits this network, but {_the(first)}, which is handed its "
            f"{first.borrows}, reproduces {evidence}: a description, not an explanation."
        )
    tied = f" The data cannot tell it from {_named(others)}." if others else ""
    return f"This network could have come from {_fitted(first)}, which reproduces {evidence}.{tied}"


def _what_stands(first: Candidate, others: Sequence[Candidate]) -> str:
    worst = max(first.checks, key=lambda check: abs(check.z))
    doubt = f", though it is off in the {_values(worst)}" * (abs(worst.z) > PLAIN_MISS)
    also = f" It may also be {_named(others)}." if others else ""
    return (
        f"This network resembles {_fitted(first)}, which {first.samples} simulations do not rule "
        f"out{doubt}.{also} A full test takes {FEWEST_SAMPLES}: run identify with no budget."
    )


def _what_one_simulation_shows(near: Sequence[Candidate]) -> str:
    advice = "At this size each was simulated once; run identify to test them all."
    if not near:
        return f"This network resembles none of the named models that are quick to fit. {advice}"
    first, *others = sorted(near, key=lambda c: complexity(c.model) if c.model else ())
    also = f", and also {_named(others)}" * bool(others)
    return f"Among the named models, this network resembles {_fitted(first)}{also}. {advice}"


def _none_fits(rejected: Sequence[Candidate], partly: bool) -> str:
    if len(rejected) == 1:
        return f"This network does not fit {_the(rejected[0])}."
    return f"None of the {len(rejected)} models {'tested ' * partly}fits this network."


def _what_nearly_fits(near: Sequence[Candidate], loose: Sequence[Candidate]) -> str:
    first, *others = near
    shares = {"missing": first.missing, "spurious": first.spurious}
    noise = [
        f"{share:.0%} of the edges are {kind}"
        for kind, share in shares.items()
        if round(100 * share)
    ]
    allowance = f"if about {listed(noise)}" if noise else "closely, though not exactly"
    others = [candidate for candidate in others if candidate.name != first.name]
    also = f" So does {_named(others)}." if others else ""
    if loose:
        also += f" The samples of {_named(loose)} vary too widely to be ruled out."
    return (
        f"This network nearly fits {_fitted(first)}, which reproduces "
        f"all {len(FEATURES)} features {allowance}.{also}"
    )


def _values(check: Check) -> str:
    values = f"{number(check.observed, 3)} observed, {number(check.mean, 3)} simulated"
    return f"{check.title} ({values})"


def _fitted(candidate: Candidate) -> str:
    """The model with its parameters, or with what it was handed in their place."""
    assert candidate.model is not None
    spec = f"handed its {candidate.borrows}" if candidate.borrows else candidate.model.spec
    return f"{_the(candidate)} ({spec})"


def _the(candidate: Candidate) -> str:
    family, joint, extra = candidate.title.partition(" with ")
    return f"the {family}{'' if 'model' in family.lower() else ' model'}{joint}{extra}"


def _named(candidates: Sequence[Candidate]) -> str:
    titles = [candidate.title for candidate in candidates]
    if len(titles) > _MOST_NAMED:
        titles[_MOST_NAMED - 1 :] = [f"{len(titles) - _MOST_NAMED + 1} others"]
    return listed(titles, "or")
