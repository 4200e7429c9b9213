"""Rules for parameters. Each error names the parameter, the rule and the value received."""

import difflib
import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import Any


@dataclass(frozen=True)
class Number:
    """A finite number from `low` to `high`, ends included unless `above` or `below` is set."""

    low: float = -math.inf
    high: float = math.inf
    above: bool = False
    below: bool = False

    def rule(self, name: str) -> str:
        """State the range, as in ``0 <= p <= 1``."""
        left = f"{self.low} {'<' if self.above else '<='} " if self.low > -math.inf else ""
        right = f" {'<' if self.below else '<='} {self.high}" if self.high < math.inf else ""
        return f"{left}{name}{right}" if left or right else f"finite {name}"

    def __call__(self, name: str, value: Any) -> float:
        if not self._admits(value):
            raise ValueError(f"{name} must be a number, {self.rule(name)}; got {_shown(value)}")
        return float(value)

    def _admits(self, value: Any) -> bool:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return (
            is_number
            and -math.inf < value < math.inf
            and self.low <= value <= self.high
            and not (self.above and value == self.low)
            and not (self.below and value == self.high)
        )


@dataclass(frozen=True)
class Whole(Number):
    """An integer in a range. ``1e6`` is one; ``2.5`` is never rounded."""

    def __call__(self, name: str, value: Any) -> int:
        if not self._admits(value) or value != int(value):
            raise ValueError(f"{name} must be an integer, {self.rule(name)}; got {_shown(value)}")
        return int(value)


@dataclass(frozen=True)
class OneOf:
    """One of a few named values."""

    choices: Collection[Any]

    def rule(self, name: str) -> str:
        return " | ".join(map(str, self.choices))

    def __call__(self, name: str, value: Any) -> Any:
        if value not in list(self.choices):
            choices = [str(choice) for choice in self.choices]
            nearest = difflib.get_close_matches(str(value).lower(), choices, n=1)
            hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
            raise ValueError(
                f"{name} must be one of {', '.join(choices)}; got {_shown(value)}{hint}"
            )
        return value


PROBABILITY = Number(0, 1)
FLAG = OneOf((True, False))


def _shown(value: Any) -> str:
    return repr(value) if isinstance(value, str) else str(value)
