"""The networks of a survey, and their groups, in the forms that users have them."""

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

from netogeny.core.files import PathLike
from netogeny.core.types import GraphLike
from netogeny.io.options import Options
from netogeny.io.reading import read_table
from netogeny.io.tables.spelling import NO_VALUE

Networks: TypeAlias = PathLike | Iterable[GraphLike] | Mapping[Any, GraphLike]
Groups: TypeAlias = PathLike | Iterable[Any] | Mapping[Any, Any]


def named_networks(networks: Networks, leave_out: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """Give each network or file with its name. Folders and patterns skip `leave_out`."""
    if isinstance(networks, Mapping):
        yield from ((str(name), network) for name, network in networks.items())
        return
    own = {Path(path).resolve() for path in leave_out if isinstance(path, str | os.PathLike)}
    several = [networks] if isinstance(networks, str | os.PathLike) else networks
    for number, network in enumerate(several, 1):
        if isinstance(network, str | os.PathLike):
            yield from ((str(path), path) for path in _files(Path(network), own))
        else:
            yield str(number), network


def _files(given: Path, own: set[Path]) -> list[Path]:
    if given.is_dir():
        hidden = (".", "~$")  # The second begins the lock file of an open workbook.
        found: Iterable[Path] = (
            path
            for path in given.rglob("*")
            if not any(part.startswith(hidden) for part in path.relative_to(given).parts)
        )
    elif given.exists() or glob.escape(str(given)) == str(given):
        return [given]
    else:
        found = map(Path, glob.glob(str(given), recursive=True))  # noqa: PTH207
    files = sorted(path for path in found if path.is_file() and path.resolve() not in own)
    if not files:
        raise ValueError(f"{given} holds or matches no files")
    return files


def read_groups(groups: Groups) -> Mapping[str, str] | list[str | None]:
    """Give the groups by name, or in the order of the networks. A table has names, then groups."""
    if isinstance(groups, Mapping):
        return {str(name): str(group) for name, group in groups.items() if _is_given(group)}
    if isinstance(groups, str | os.PathLike):
        # A header is read as one more row, whose name matches no network.
        columns = [list(cells) for cells in read_table(groups, Options(header=False)).columns]
    elif hasattr(groups, "columns"):
        columns = [list(groups[name]) for name in groups.columns]  # type: ignore[index]
    else:
        return [str(group) if _is_given(group) else None for group in groups]
    if len(columns) != 2:
        raise ValueError(
            f"a table of groups has two columns, the network and its group; got {len(columns)}"
        )
    pairs = {
        (str(name), str(group)) for name, group in zip(*columns, strict=True) if _is_given(group)
    }
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(
                f"the table of groups puts {name!r} in {count} groups; its first column must name "
                "each network once"
            )
    return dict(pairs)


def groups_of(
    names: Sequence[str], groups: Mapping[str, str] | list[str | None]
) -> list[str | None]:
    """Find each network's group by its path, its file's name, or that without the extension."""
    if isinstance(groups, list):
        if len(groups) != len(names):
            raise ValueError(f"groups must have {len(names):,} entries; got {len(groups):,}")
        return groups
    # macOS spells an accented letter in a file's name as two characters.
    groups = {normalize("NFC", name): group for name, group in groups.items()}
    names = [normalize("NFC", name) for name in names]
    forms = [
        (name, Path(name).name, Path(name).stem, Path(name).name.split(".")[0]) for name in names
    ]
    keys = [next((form for form in own if form in groups), None) for own in forms]
    owners = Counter(key for key, _ in set(zip(keys, names, strict=True)))
    if shared := [key for key, count in owners.items() if key is not None and count > 1]:
        raise ValueError(
            f"{min(shared)!r} among the groups fits several networks; give their paths"
        )
    if not any(keys):
        raise ValueError(f"no name among the groups is that of a network, such as {names[0]!r}")
    return [key and groups[key] for key in keys]


def _is_given(group: Any) -> bool:
    return group is not None and str(group) not in ("", "<NA>", *NO_VALUE)
