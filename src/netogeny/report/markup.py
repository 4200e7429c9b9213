"""A result as Markdown or LaTeX, to paste into a paper."""

import re
from collections.abc import Iterator

from netogeny.core.phrases import printable
from netogeny.core.result import Result
from netogeny.report.blocks import (
    Block,
    Facts,
    Section,
    Table,
    Text,
    cell,
    flatten,
    in_full,
    present,
)

_SIGNS = (
    {"±": "pm", "≥": "geq", "≤": "leq", "≈": "approx", "×": "times", "∞": "infty", "√": "surd"}
    | {"←": "leftarrow", "→": "rightarrow", "↔": "leftrightarrow", "∝": "propto"}
    | {"θ": "theta", "π": "pi"}
)
_LATEX = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"–": "--", "−": "$-$", "\n": " "}
    | {sign: f"$\\{name}$" for sign, name in _SIGNS.items()}
)


def markdown(result: Result) -> str:
    parts = []
    for level, block in _blocks(result):
        match block:
            case Section(kind="plain") if block.title:
                parts.append(f"{'#' * level} {_markdown_text(block.title)}")
            case Text():
                parts.append(_markdown_text(block.words))
            case Table():
                rule = [
                    "---:" if block.is_numeric(c) else "---" for c in range(len(block.headings))
                ]
                rows = [
                    [_markdown_text(cell(v)) for v in row] for row in (block.headings, *block.rows)
                ]
                parts.append("\n".join(f"| {' | '.join(r)} |" for r in (rows[0], rule, *rows[1:])))
                parts.append(_markdown_text(block.caption))
    return "\n\n".join(filter(None, parts)) + "\n"


def latex(result: Result) -> str:
    tables = [block for _, block in _blocks(result) if isinstance(block, Table)]
    return "\n".join(map(_latex_table, tables))


def _blocks(result: Result) -> Iterator[tuple[int, Block]]:
    for level, block in flatten(in_full(present(result))):
        if isinstance(block, Facts):
            rows = [(name, cell(value, block.digits)) for name, value in block.values.items()]
            block = Table(["", "value"], rows)
        yield level, block


def _markdown_text(words: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|#$&~]", r"\\\g<0>", printable(" ".join(words.split())))
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+] |---))", r"\1\\", escaped)  # Or it starts a list.


def _latex_text(words: str) -> str:
    return printable(words).translate(_LATEX)


def _latex_table(table: Table) -> str:
    columns = "".join("r" if table.is_numeric(c) else "l" for c in range(len(table.headings)))
    head, *body = (
        " & ".join(_latex_text(cell(value)) for value in row) + r" \\"
        for row in (table.headings, *table.rows)
    )
    caption = [rf"\caption{{{_latex_text(table.caption)}}}"] if table.caption else []
    lines = [
        *(r"\begin{table}", r"\centering\small", *caption, rf"\begin{{tabular}}{{{columns}}}"),
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"
