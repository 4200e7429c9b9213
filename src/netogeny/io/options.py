"""What a user can say about a file, and how a message asks for it."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from netogeny.core.checks import FLAG, Number, OneOf, Whole
from netogeny.core.errors import AmbiguousError

Column = str | int
"""A column's name, or its place counted from 1."""

SEPARATORS = {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
"""The names that may stand for a separator."""

# The values that each option takes. The others name columns or marks, and are checked where used.
_CHECKS: dict[str, Any] = {
    **dict.fromkeys(("directed", "bipartite", "header", "skip_missing"), FLAG),
    **dict.fromkeys(("skip_lines", "footer"), Whole(0)),
    "date_order": OneOf(("dmy", "mdy", "ymd")),
    "decimal": OneOf((".", ",")),
    "threshold": Number(0),
    "density": Number(0, 1),
}


@dataclass(frozen=True)
class Options:
    """The options of `read` that the readers of the formats need. None means "find it"."""

    directed: bool | None = False
    bipartite: bool | None = None
    format: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip_lines: int | None = None
    footer: int | None = None
    source: Column | None = None
    target: Column | Sequence[Column] | None = None
    list_separator: str | None = None
    skip_missing: bool | None = None
    time: Column | None = None
    weight: Column | None = None
    threshold: float | None = None
    density: float | None = None
    relation: Column | None = None
    date_order: str | None = None
    decimal: str | None = None
    comments: str | None = None
    sheet: Column | None = None

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            if getattr(self, name) is not None:
                check(name, getattr(self, name))
        if self.threshold is not None and self.density is not None:
            raise ValueError("give either threshold or density, not both")
        for name in ("separator", "list_separator"):
            given = getattr(self, name)
            if given is None or (name == "list_separator" and is_declined(given)):
                continue
            mark = (SEPARATORS | {"\\t": "\t"}).get(given, str(given))
            if not mark or any(c.isalnum() or c in '"\n\r\0' for c in mark):
                raise ValueError(
                    f"{name} must be punctuation or one of {', '.join(SEPARATORS)}; got {given!r}"
                )
            object.__setattr__(self, name, mark)

    @property
    def markers(self) -> str:
        """The characters that begin a comment."""
        return "#%" if self.comments is None else self.comments


def is_declined(value: object) -> bool:
    """Whether an option says that there is no such column, as ``time="none"`` does."""
    return value is not None and str(value).lower() in ("none", "false")


def option(name: str) -> str:
    """Name an option for users of both Python and the command line."""
    return f"{name}= (--{name.replace('_', '-')})"


def shown(value: object) -> str:
    """Quote a piece of a file, briefly."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def question(cause: str, readings: Mapping[str, Mapping[str, Any]]) -> AmbiguousError:
    """Make the error that says what is unclear, and lists each reading with its options."""
    lines = [f"{cause}.", "Choose a reading:"]
    for meaning, options in readings.items():
        flags = " ".join(_flag(name, value) for name, value in options.items())
        keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
        lines.append(f"  {meaning}\n      {flags}      in Python: {keywords}")
    error = AmbiguousError("\n".join(lines))
    error.readings = [*readings.values()]
    return error


def _flag(name: str, value: Any) -> str:
    name = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{name}"
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"--{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Begin the message of any `ValueError` with the name of the file."""
    try:
        yield
    except UnicodeError as error:
        raise ValueError(f"{name}: {error}") from None
    except ValueError as error:
        error.args = (f"{name}: {error}",)
        raise
