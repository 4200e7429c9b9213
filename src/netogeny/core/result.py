"""What every result can do: become a dictionary, text, or a page."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import fields, is_dataclass
from datetime import date, time, timedelta
from typing import Any, ClassVar

import numpy as np

from netogeny.core.files import PathLike, whole_file


class Shown:
    """What a notebook displays, as the module of ``netogeny.report.views`` named `view` says."""

    view: ClassVar[str | None] = None

    def _repr_html_(self) -> str:
        from netogeny.report.html import fragment

        return fragment(self)


class Result(Shown):
    """The base of results, each a frozen dataclass.

    Without a `view`, a result's fields are listed. Fields declared with ``repr=False`` are left
    out, of `to_dict` too.
    """

    def __init_subclass__(cls) -> None:
        if "__repr__" not in vars(cls):  # Or the dataclass decorator would write its own.
            cls.__repr__ = Result.__repr__  # type: ignore[method-assign]

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain data, ready for JSON: an undefined value is None."""
        return _plain_fields(self)

    def to_html(self, path: PathLike | None = None, *, executor: Executor | None = None) -> str:
        """Give the result as one self-contained page, also written to `path` if there is one.

        Worker processes, as `executor`, draw its figures side by side.
        """
        from netogeny.report.html import page

        html = page(self, executor)
        if path is not None:
            with whole_file(path) as stream:
                stream.write(html.encode())
        return html

    def to_text(self) -> str:
        """Give every sentence and table as plain text, where printing may show only a summary."""
        from netogeny.report.terminal import text

        return text(self, full=True)

    def save_figure(self, path: PathLike, number: int = 1) -> int:
        """Write one figure of the result's page as .pdf, .svg or .png, and give their count."""
        from netogeny.report.figures import save_figure

        return save_figure(self, path, number)

    def to_markdown(self) -> str:
        """Give the result's sentences and tables as Markdown."""
        from netogeny.report.markup import markdown

        return markdown(self)

    def to_latex(self) -> str:
        """Give the result's tables as LaTeX, for the booktabs package."""
        from netogeny.report.markup import latex

        return latex(self)

    def __repr__(self) -> str:
        from netogeny.report.terminal import text

        return text(self)


def plain(value: Any) -> Any:
    """Turn results, tables and arrays into what JSON can hold."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all()):
            return value.tolist()
        value = (value.astype(str) if value.dtype.kind in "mM" else value).tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return value.total_seconds()
    if hasattr(value, "to_dicts"):
        return _plain_rows(value)
    if isinstance(value, Result):
        return value.to_dict()
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    return _plain_fields(value) if is_dataclass(value) else str(value)


def _plain_rows(table: Any) -> list[dict[str, Any]]:
    def cells(column: Any) -> list[Any]:
        if column.dtype.is_float():
            return column.set(~column.is_finite(), None).to_list()
        ready = column.dtype.to_python() in (int, str, bool)
        return column.to_list() if ready else plain(column.to_list())

    names = table.columns
    return [dict(zip(names, row, strict=True)) for row in zip(*map(cells, table), strict=True)]


def _plain_fields(record: Any) -> dict[str, Any]:
    return {part.name: plain(getattr(record, part.name)) for part in fields(record) if part.repr}
