"""The SOURCE argument: a file, standard input, a built-in example or a model spec."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from netogeny.cli.common import Common

if TYPE_CHECKING:
    from netogeny.core.graph import Graph

Source = Annotated[
    str,
    Parameter(
        allow_leading_hyphen=True,
        help="A file, - for standard input, example:NAME, or a model such as ba:n=1000,m=3.",
    ),
]


@Parameter(name="*", group="Reading files")
@dataclass(frozen=True)
class Reading:
    """How to read a file, where it does not say so itself.

    Parameters
    ----------
    directed
        Keep the direction of edges.
    multigraph
        Keep loops and repeated edges.
    repeats
        The weight of a repeated edge: sum (or count, without weights), count, mean, min, max,
        first or last.
    bipartite
        Whether the two columns name different nodes, even where their ids are equal.
    nodes
        A table of node attributes to join, with a header.
    format
        edgelist, csv, tsv, parquet, excel, matrix, gml, graphml, gexf, json, dot, pajek, metis,
        adjlist, mtx, sif, dl or dimacs.
    separator
        The text between fields, or space, tab, comma, semicolon or pipe.
    header
        Whether the first row names the columns.
    skip_lines
        How many lines stand above the table.
    footer
        How many rows at the end are notes.
    source
        The column of first ends: a name, or a number from 1.
    target
        The column of second ends, or several with commas between them.
    list_separator
        The text that parts several targets in one cell.
    skip_missing
        Pass over a row that lacks an end, or else take NA for an id.
    time
        The column of times, or none to keep the order of the file.
    weight
        The column of weights, or none.
    threshold
        Keep the edges whose absolute weight is at least this.
    density
        Keep the strongest edges, until this share of all pairs is linked.
    relation
        Keep the edges of this relation.
    date_order
        dmy, mdy or ymd, for dates such as 01/02/2024.
    decimal
        The decimal mark, . or , for numbers such as 1,234.
    comments
        The characters that begin a comment line, or '' for none.
    sheet
        The sheet of a workbook or the file in a zip archive: a name, or a number from 1.
    """

    directed: bool | None = False
    multigraph: bool = False
    repeats: str | None = None
    bipartite: Annotated[bool | None, Parameter(negative="--no-bipartite")] = None
    nodes: Path | None = None
    format: str | None = None
    separator: str | None = None
    header: Annotated[bool | None, Parameter(negative="--no-header")] = None
    skip_lines: int | None = None
    footer: int | None = None
    source: str | None = None
    target: str | None = None
    list_separator: str | None = None
    skip_missing: Annotated[bool | None, Parameter(negative="--no-skip-missing")] = None
    time: str | None = None
    weight: str | None = None
    threshold: float | None = None
    density: float | None = None
    relation: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    comments: str | None = None
    sheet: str | None = None

    def network_options(self) -> dict[str, Any]:
        """The options as keywords of `read`."""
        return asdict(self) | {"repeats": self.repeats or "sum"}

    def table_options(self) -> dict[str, Any]:
        """The options that apply to a table of anything."""
        names = ("separator", "header", "skip_lines", "footer", "decimal", "comments", "sheet")
        return {name: getattr(self, name) for name in names}


def is_spec(source: str) -> bool:
    """Whether SOURCE names a model rather than a file or an example."""
    named = re.match(r"(?!example:)[A-Za-z][\w-]+:(?![/\\])", source)
    return named is not None and not Path(source).exists()


def _require_no_file_options(source: str, reading: Reading) -> None:
    for name, value in asdict(reading).items():
        if value is not None and name not in ("directed", "multigraph", "bipartite"):
            raise ValueError(f"--{name.replace('_', '-')} is for files, and {source} is not one")


def load(source: str, reading: Reading, common: Common) -> "Graph":
    """Give the graph that SOURCE names."""
    if source.startswith("example:") and not Path(source).exists():
        from netogeny.io.examples import example

        _require_no_file_options(source, reading)
        return example(source.removeprefix("example:"))
    if is_spec(source):
        from netogeny.models.registry import parse_model

        _require_no_file_options(source, reading)
        graph = parse_model(source).sample(rng=common.rng)
        return replace(graph, provenance=replace(graph.provenance, source=source))
    if source.startswith("-") and source != "-" and not Path(source).exists():
        raise ValueError(f"unknown option {source}")
    from netogeny.io.reading import read

    options = reading.network_options()
    graph = read(source, **options)
    common.data_notes += graph.provenance.sentences()
    return graph
