"""Fill in the reference pages from the code itself, when the manual is built."""

import io
from itertools import groupby
from typing import Any

from rich.console import Console

import netogeny as ng
from netogeny.cli import build_app
from netogeny.core.discovery import import_modules
from netogeny.core.export import Exports
from netogeny.core.result import Result
from netogeny.measures.registry import registered_measures
from netogeny.models.catalogue import catalogue

LAYERS = {
    "core": "Graphs and threads",
    "io": "Files and conversions",
    "measures": "Measures",
    "tails": "Distributions",
    "models": "Models",
    "nulls": "Null models",
    "growth": "Growth",
    "resilience": "Resilience",
    "structure": "Structure",
    "links": "Links",
    "drawing": "Drawing",
    "mechanisms": "Mechanisms",
    "analysis": "Analysis",
    "studies": "Studies",
    "report": "Plots",
}


def on_page_markdown(markdown: str, **context: Any) -> str:
    for mark, fill in {
        "api": api,
        "commands": commands,
        "models": models,
        "measures": measures,
    }.items():
        if f"<!-- {mark} -->" in markdown:
            markdown = markdown.replace(f"<!-- {mark} -->", fill())
    return markdown


def api() -> str:
    public = [getattr(ng, name) for name in ng.__all__ if name != "plots"]
    public += [getattr(ng.plots, name) for name in ng.plots.__all__]
    public.insert(public.index(ng.Graph) + 1, Exports)
    public += [Result, *(r for r in results(Result) if not r.__name__.startswith("_"))]

    def layer(item: Any) -> int:
        return list(LAYERS).index(item.__module__.split(".")[1])

    lines = []
    for index, items in groupby(sorted(dict.fromkeys(public), key=layer), layer):
        lines.append(f"## {list(LAYERS.values())[index]}")
        lines += [f"::: {item.__module__}.{item.__name__}" for item in items]
    return "\n\n".join(lines)


def results(base: type) -> list[type]:
    return [kind for child in base.__subclasses__() for kind in (child, *results(child))]


def commands() -> str:
    parts = []
    for name in import_modules("netogeny.cli.commands"):
        stream = io.StringIO()
        build_app().help_print([name], console=Console(file=stream, width=88))
        parts.append(f"## {name}\n\n```text\n{stream.getvalue()}```")
    return "\n\n".join(parts)


def models() -> str:
    return catalogue().to_markdown().replace("## ", "### ").replace("# Models", "## Model specs", 1)


def measures() -> str:
    return ", ".join(f"`{name}`" for name in registered_measures())
