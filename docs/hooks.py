"""Fill in the reference pages from the code itself, when the manual is built."""

import importlib
import io
from itertools import groupby
from typing import Any

from rich.console import Console

import netogeny as ng
from netogeny.cli import build_app
from netogeny.cli.questions import QUESTIONS
from netogeny.core.export import Exports
from netogeny.measures.registry import registered_measures
from netogeny.models.catalogue import catalogue

# The packages in the order of the reference. Each opens with the question that it answers.
PACKAGES = (
    *("analysis", "ingredients", "atlas", "surveys", "mechanisms", "measures", "centrality"),
    *("weighted", "tails", "nulls", "structure", "blockmodel", "growth", "resilience"),
    *("navigation", "links", "disambiguation", "models", "studies", "io", "drawing", "report"),
    "core",
)


def on_page_markdown(markdown: str, **context: Any) -> str:
    for mark, fill in {
        "api": api,
        "pairs": pairs,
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

    def place(item: Any) -> tuple[int, bool]:
        return PACKAGES.index(item.__module__.split(".")[1]), isinstance(item, type)

    lines = []
    for index, items in groupby(sorted(public, key=place), lambda item: place(item)[0]):
        package = importlib.import_module(f"netogeny.{PACKAGES[index]}")
        lines.append(f"## {package.__doc__.splitlines()[0].removesuffix('.')}")
        lines += [f"::: {item.__module__}.{item.__name__}" for item in items]
    return "\n\n".join(lines)


def pairs() -> str:
    rows = ["| question | command | in Python |", "| --- | --- | --- |"]
    for question, commands in QUESTIONS.items():
        for place, (command, names) in enumerate(commands.items()):
            functions = ", ".join(f"`{name}`" for name in names)
            rows.append(
                f"| {question * (not place)} | `{command.replace('_', '-')}` | {functions} |"
            )
    return "\n".join(rows)


def commands() -> str:
    parts = []
    for name in (name.replace("_", "-") for names in QUESTIONS.values() for name in names):
        stream = io.StringIO()
        build_app().help_print([name], console=Console(file=stream, width=88))
        parts.append(f"## {name}\n\n```text\n{stream.getvalue()}```")
    return "\n\n".join(parts)


def models() -> str:
    return catalogue().to_markdown().replace("## ", "### ").replace("# Models", "## Model specs", 1)


def measures() -> str:
    return ", ".join(f"`{name}`" for name in registered_measures())
