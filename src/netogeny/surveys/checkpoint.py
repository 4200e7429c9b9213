"""Finished rows on disk, so that an interrupted survey goes on where it stopped.

The file is JSON Lines: first the seed, and then a key and a row for each network.
"""

import json
from contextlib import suppress
from pathlib import Path

from netogeny.core.files import PathLike
from netogeny.surveys.rows import Row

_MARK = "netogeny survey seed"


class Checkpoint:
    """The `rows` that a file holds, by key, and the `seed` of its first run. No path keeps none."""

    def __init__(self, path: PathLike | None, seed: int) -> None:
        self._path, self.seed = Path(path) if path else None, seed
        self.rows: dict[str, Row] = {}
        if not self._path:
            return
        if not self._path.exists() or not self._path.stat().st_size:
            self._path.write_text(json.dumps({_MARK: seed}))
        with self._path.open("rb") as lines:
            try:
                self.seed = int(json.loads(next(lines))[_MARK])
            except (ValueError, KeyError, TypeError):
                raise ValueError(
                    f"{path} is no checkpoint of a survey; name another file"
                ) from None
            for line in lines:
                with suppress(ValueError):  # An interruption cut this line short.
                    self.rows.update(json.loads(line))

    def add(self, key: str, row: Row) -> None:
        if self._path:
            with self._path.open("a") as file:
                file.write("\n" + json.dumps({key: row}))
