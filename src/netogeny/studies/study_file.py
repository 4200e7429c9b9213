"""Reading a study, and refusing any mistake in it before work starts."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from netogeny.core.checks import FLAG, Number, OneOf, Whole
from netogeny.core.errors import TooLargeError
from netogeny.core.files import PathLike
from netogeny.core.result import plain
from netogeny.io.text import decode, load_bytes, name_of
from netogeny.measures.registry import measure_named
from netogeny.models.base import Parameter, parameters
from netogeny.models.registry import family_named
from netogeny.resilience.attacks import ATTACK_TITLES
from netogeny.studies.study import Comparison, Group, Recording, Study, written

StudyLike: TypeAlias = PathLike | Mapping[str, Any]

# The stated limits of a study, which keep its list of cells within memory.
MAX_SETTINGS = 10**6
MAX_CELLS = 10**7
MAX_POINTS = 10**6

_STUDY_KEYS = ("title", "description", "question", "seed", "replicates")
_SECTIONS = ("record", "models", "compare")
_GROUP_KEYS = ("model", "title", "replicates", "record", "across")
_COLUMNS = ("group", "model", "setting", "replicate")
# A curve needs two points, and a standard error from sampled sources needs 16 of them.
_COUNTS = {"points": Whole(2, MAX_POINTS), "sources": Whole(16, 2**31)}
_REPLICATES = Whole(1, MAX_CELLS)
_DEFAULT_RECORD = {"measures": ["mean_degree", "max_degree", "giant_nodes", "transitivity"]}


def builtin_studies() -> dict[str, Any]:
    """The study files that come with the package, by name."""
    found = (files("netogeny.studies") / "builtin").iterdir()
    return {Path(file.name).stem: file for file in sorted(found, key=str)}


def read_study(
    source: StudyLike, *, seed: int | None = None, replicates: int | None = None
) -> Study:
    """Take a TOML file, a built-in study's name, or the same keys as a mapping.

    `seed` and `replicates` replace those at the top of the file.
    """
    given = {"seed": seed, "replicates": replicates}
    changes = {key: value for key, value in given.items() if value is not None}
    if isinstance(source, Mapping):
        return _study({**source, **changes}, "Study")
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"a study is a TOML file, a built-in name or a mapping; got {source!r}")
    known, path = builtin_studies(), Path(source)
    if str(source) in known and not path.is_file():
        path = known[str(source)]
    elif not path.suffix and not path.is_file() and len(path.parts) == 1 and source != "-":
        OneOf(known)("a study is a TOML file, or its name", str(source))
    with inside(name_of(source)):
        document = _parsed(decode(load_bytes(path if source != "-" else "-")))
        return _study(document | changes, path.stem)


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # The line is quoted, which shows what cannot be seen in it, such as a no-break space.
        place = re.search(r"at line (\d+)", str(error))
        line = text.rstrip().split("\n")[: int(place[1]) if place else None][-1]
        raise ValueError(
            f"not valid TOML: {error}, in {line[:80]!r}. Text needs straight quotes, spaces must "
            "be plain, numbers are written as 0.5 or 1000, and true and false are in lower case"
        ) from None
    except RecursionError:
        raise ValueError("its lists are nested too deeply") from None


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Say where in the study a mistake is."""
    try:
        yield
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"{place}: {error}") from None
    except OverflowError:
        raise ValueError(f"{place}: a number is too large") from None


def _study(document: Mapping[str, Any], name: str) -> Study:
    _table("the study", document, _STUDY_KEYS + _SECTIONS)
    replicates = _REPLICATES("replicates", document.get("replicates", 10))
    with inside("[record]"):
        recording = _recording(document.get("record", _DEFAULT_RECORD))
    models = document.get("models")
    if not models or not isinstance(models, Mapping):
        raise ValueError("a study needs a table for each model, such as [models.ba] with n and m")
    groups = {}
    for label, table in models.items():
        with inside(f"[models.{label}]"):
            groups[label] = _group(label, table, replicates, recording)
    settings = sum(group.size for group in groups.values())
    cells = sum(group.size * group.replicates for group in groups.values())
    if settings > MAX_SETTINGS or cells > MAX_CELLS:
        raise TooLargeError(
            f"{settings:,} settings and {cells:,} cells are past the limit of "
            f"{MAX_SETTINGS:,} settings or {MAX_CELLS:,} cells"
        )
    with inside("[[compare]]"):
        comparisons = [_comparison(one, groups) for one in _listed(document.get("compare", []))]
    return Study(
        title=_text("title", document.get("title", "")) or name,
        description=_text("description", document.get("description", "")),
        question=_text("question", document.get("question", "")) or None,
        seed=Whole(0)("seed", document["seed"]) if "seed" in document else None,
        groups=tuple(groups.values()),
        comparisons=tuple(comparisons),
        document=plain({key: _as_lists(value) for key, value in document.items()}),
    )


def _group(name: str, table: Any, replicates: int, recording: Recording) -> Group:
    if not isinstance(name, str) or not re.fullmatch(r"[\w.+-]+", name):
        raise ValueError("a name has only letters, digits and . + - _; other text goes in title")
    family = family_named(_text("model", _table("it", table).get("model", name)))
    known = {parameter.name: parameter for parameter in parameters(family)}
    if late := set(table) & {*_STUDY_KEYS} - {*known, *_GROUP_KEYS}:
        raise ValueError(f"{min(late)} goes at the top of the file, above every table")
    _table("it", table, [*known, *_GROUP_KEYS])
    built_in = family.__module__.startswith("netogeny.")
    values = {
        key: _values(known[key], table[key], built_in) for key in table if key not in _GROUP_KEYS
    }
    if taken := {*_COLUMNS} & set(values):
        raise ValueError(f"a parameter cannot be called {min(taken)}, a column of every table")
    if "record" in table:
        with inside("record"):
            recording = _recording(table["record"])
    return Group(
        name=name,
        title=_text("title", table.get("title", family.title if name == family.name else name)),
        model=family.name,
        values=values,
        replicates=_REPLICATES("replicates", table.get("replicates", replicates)),
        recording=recording,
        across=OneOf(values)("across", table["across"]) if "across" in table else None,
    )


def _values(parameter: Parameter, given: Any, built_in: bool) -> tuple[Any, ...]:
    """One value, a list or a range, as the values that the model will be given."""
    name = parameter.name
    if built_in and name in ("start", "law"):
        raise ValueError(f"{name} is a Python object, which a study cannot hold")
    if isinstance(given, Mapping):
        with inside(name):
            return _range(given, whole=isinstance(parameter.rule, Whole))
    values = tuple(_listed(given))
    if built_in and parameter.rule is None and values and not isinstance(values[0], list):
        values = (list(values),)  # It takes a list: sizes = [30, 70] is two blocks, not two runs.
    for value in values:
        if not all(isinstance(item, int | float | str) for item in _listed(value)):
            raise ValueError(f"{name} takes numbers, text, true or false; got {value!r}")
    if not values or len(set(map(written, values))) < len(values):
        raise ValueError(f"{name} must list one or more values, each once; got {given}")
    return values


def _range(table: Mapping[str, Any], whole: bool) -> tuple[float, ...]:
    _table("a range", table, ("from", "to", "points", "log"))
    if missing := [key for key in ("from", "to", "points") if key not in table]:
        raise ValueError(f"a range needs from, to and points; {missing[0]} is missing")
    log = FLAG("log", table.get("log", False))
    rule = Number(0, 1e300, above=True) if log else Number(-1e300, 1e300)
    ends = rule("from", table["from"]), rule("to", table["to"])
    points = Whole(2, MAX_SETTINGS)("points", table["points"])
    spaced = (np.geomspace if log else np.linspace)(*ends, points)
    if not log:
        spaced[abs(spaced) < 1e-14 * abs(spaced).max()] = 0
    # Rounded, so that a finer range meets the values of a coarser one exactly.
    return tuple(dict.fromkeys(round(x) if whole else float(f"{x:.12g}") for x in spaced.tolist()))


def _recording(table: Any) -> Recording:
    chosen = dict(_table("record", table, [part.name for part in fields(Recording)]))
    for key, value in chosen.items():
        if key in _COUNTS:
            chosen[key] = _COUNTS[key](key, value)
        elif key in ("degrees", "tail", "age"):
            chosen[key] = bool(FLAG(key, value))
        else:
            chosen[key] = _names(key, value)
    recording = Recording(**chosen)
    for name in recording.measures + recording.trajectory:
        measure_named(name)
        if name in _COLUMNS or not re.match(r"\w", name):  # Polars takes * and ^...$ for patterns.
            raise ValueError(f"{name!r} cannot name a column; register the measure by another name")
    for attack in recording.percolation:
        OneOf(ATTACK_TITLES)("percolation", attack)
    if not recording.tables:
        raise ValueError("nothing is recorded; name some measures, or set degrees = true")
    return recording


def _comparison(table: Any, groups: Mapping[str, Group]) -> Comparison:
    names = _names("models", _table("it", table, ("models", "on")).get("models", []))
    if len(names) != 2:
        raise ValueError(f"models must name two tables under [models]; got {list(names)}")
    on = _names("on", table.get("on", "degrees"))
    for name in names:
        group = groups[OneOf(groups)("models", name)]
        recorded = ("degrees",) * group.recording.degrees + group.recording.measures
        if absent := [what for what in on if what not in recorded]:
            if absent[0] != "degrees":
                measure_named(absent[0])
            raise ValueError(f"{name} must record {absent[0]} to be compared on it")
        if group.replicates < 2:
            raise ValueError(f"{name} needs 2 or more replicates to be compared; 10 are advised")
    return Comparison((names[0], names[1]), on)


def _table(name: str, value: Any, keys: Collection[str] | None = None) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} must be a table of keys and values; got {value!r}")
    for key in value if keys is not None else ():
        OneOf(keys or ())("a key", key)
    return value


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text in quotes; got {value!r}")
    return " ".join(value.split())


def _names(name: str, value: Any) -> tuple[str, ...]:
    if not all(isinstance(item, str) for item in _listed(value)):
        raise ValueError(f"{name} must be a list of names in quotes; got {value!r}")
    return tuple(dict.fromkeys(_listed(value)))


def _listed(value: Any) -> list[Any]:
    value = _as_lists(value)
    return value if isinstance(value, list) else [value]


def _as_lists(value: Any) -> Any:
    """Turn what Python callers use for sequences and numbers into what TOML has."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _as_lists(item) for key, item in value.items()}
    return list(map(_as_lists, value)) if isinstance(value, list | tuple | range) else value
