"""A result as HTML that needs no other file and no network."""

import base64
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache
from itertools import groupby
from numbers import Real
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from netogeny import __version__
from netogeny.core.parallel import parallel_map
from netogeny.core.phrases import printable
from netogeny.core.result import Result, Shown
from netogeny.report.blocks import Block, Figure, Section, cell, flatten, in_full, present
from netogeny.report.figures import svg


def page(result: Result, executor: Executor | None = None) -> str:
    """A whole page. Matplotlib holds the GIL, so only processes speed up its figures."""
    return _render("page.html", result, executor)


def fragment(result: Shown) -> str:
    """The same content for a notebook cell, with styles that reach nothing outside it."""
    return _render("fragment.html", result)


def _render(template: str, result: Shown, executor: Executor | None = None) -> str:
    root = in_full(present(result))
    figures = [block for _, block in flatten(root) if isinstance(block, Figure)]
    drawn = (
        parallel_map(svg, figures, executor=executor, label="Drawing")
        if executor
        else map(svg, figures)
    )
    # As an image, a plot can be saved from the page, and nothing in it can run.
    images = (f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}" for image in drawn)
    page = _environment().get_template(template)
    return printable(page.render(root=root, version=__version__, next_image=images.__next__))


def _runs(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Group neighbouring blocks of one kind, so that figures can share a row."""
    return [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]


def _exact(value: Any) -> str | None:
    """A number with all its digits, for sorting and saving. It is empty if undefined."""
    if value is None or value != value:
        return ""
    return str(value) if isinstance(value, Real) and not isinstance(value, bool) else None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("netogeny.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=cell, runs=_runs, exact=_exact)
    environment.tests["section"] = lambda block: isinstance(block, Section)
    return environment
