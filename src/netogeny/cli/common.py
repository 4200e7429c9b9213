"""The options that commands share, and how a command hands its result over."""

import json
import secrets
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, Token

from netogeny.core.checks import OneOf, Whole
from netogeny.core.files import require_writable, whole_file
from netogeny.core.phrases import printable

if TYPE_CHECKING:
    from netogeny.core.result import Result


# The exit status of a study or a survey that finished, though some of its parts failed.
SOME_FAILED = 1
# The extensions of the files that a result, and a table, can be saved as.
_IMAGES = (".pdf", ".svg", ".png")
TABLES = (".csv", ".tsv", ".parquet", ".xlsx")
RESULTS = (".html", ".json", ".md", ".tex", *TABLES, *_IMAGES)


def whole_number(hint: Any, tokens: Sequence[Token]) -> int:
    """Read ``1000`` or ``1e3``, but never round ``2.5``."""
    try:
        value = Decimal(tokens[0].value)
        if abs(value) < 10**40 and value == int(value):
            return int(value)
    except InvalidOperation:
        pass
    raise ValueError(f"Need a whole number; got {tokens[0].value!r}.")


def check_output(path: Path | None, extensions: Sequence[str]) -> None:
    """Refuse, before any work is done, a file of another kind or one that cannot be written."""
    if path is not None:
        OneOf(extensions)("the extension", path.suffix.lower())
        require_writable(path)


Count = Annotated[int, Parameter(converter=whole_number)]
Output = Annotated[
    Path | None,
    Parameter(
        alias="-o",
        validator=lambda hint, path: check_output(path, RESULTS),
        help="Also save as .html, .json, .md or .tex; its table as .csv, .parquet or .xlsx; or "
        "its figure as .pdf, .svg or .png.",
    ),
]
KeepOption = Annotated[
    list[str] | None,
    Parameter(
        consume_multiple=True,
        negative=(),
        help="What the random networks keep besides degrees: any of mutual, strengths, mixing, "
        "triangles and groups; or edges, to shuffle only the weights.",
    ),
]


@Parameter(name="*", group="Common options")
@dataclass
class Common:
    """Options of every command.

    Parameters
    ----------
    json
        Print one JSON object, with undefined values as null.
    full
        Print every section and table, not only the summary.
    figure
        Which figure to save as an image, counted from 1 in the order of the page.
    seed
        Seed of all random draws. Without one, a seed is drawn and reported.
    threads
        Threads to use. The default is every core; results do not depend on it.
    quiet
        Print no progress or notices.
    """

    json: bool = False
    full: bool = False
    figure: Count = 1
    seed: Count | None = None
    threads: Count | None = None
    quiet: Annotated[bool, Parameter(alias="-q")] = False

    def __post_init__(self) -> None:
        self.data_notes: list[str] = []  # What reading did to the data, for `emit` to pass on.

    @property
    def rng(self) -> int:
        """The seed, drawn on first use if the user gave none."""
        if self.seed is None:
            self.seed = secrets.randbelow(10**9)
        return Whole(0)("seed", self.seed)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Set the threads and show progress while a command runs."""
        from netogeny.cli.first_run import compile_notice
        from netogeny.cli.progress import progress_bars
        from netogeny.core.parallel import set_threads

        with ExitStack() as stack:
            if self.threads is not None:
                set_threads(self.threads)
                stack.callback(set_threads, None)
            if not self.quiet:
                stack.enter_context(compile_notice())
                if sys.stderr.isatty():
                    stack.enter_context(progress_bars())
            yield

    def notice(self, message: str) -> None:
        """Tell the user something that is not part of the result."""
        if not self.quiet:
            print(printable(message), file=sys.stderr)

    def emit(self, result: "Result", output: Path | None = None) -> None:
        """Save a result if asked to, then print it."""
        if output is not None:
            self._save(result, output)
        if self.json:
            print(self._json(result))
            return
        from netogeny.report.terminal import text_for, writable

        text = text_for(result, sys.stdout, self.full)
        said = " ".join(text.split())
        footer = [note for note in self.data_notes if " ".join(note.split()) not in said]
        footer += [] if self.seed is None else [f"Seed: {self.seed}"]
        sys.stdout.write(text + "\n" * bool(footer))
        sys.stdout.writelines(f"{writable(printable(line), sys.stdout)}\n" for line in footer)
        if output is not None:
            sys.stdout.flush()
            self.notice(f"Wrote {output}")

    def _json(self, result: "Result") -> str:
        seed = {} if self.seed is None else {"seed": self.seed}
        notes = {"data_notes": self.data_notes} if self.data_notes else {}
        return json.dumps(result.to_dict() | notes | seed, allow_nan=False)

    def _save(self, result: "Result", output: Path) -> None:
        kind = output.suffix.lower()
        texts: dict[str, Callable[[], str]] = {
            ".html": result.to_html,
            ".json": lambda: self._json(result),
            ".md": result.to_markdown,
            ".tex": result.to_latex,
        }
        if kind in texts:
            with whole_file(output) as stream:
                stream.write(texts[kind]().encode())
        elif kind in _IMAGES:
            if (count := result.save_figure(output, self.figure)) > 1:
                self.notice(f"Saved figure {self.figure} of {count}; --figure picks another.")
        elif (table := getattr(result, "table", None)) is None:
            raise ValueError(f"this result has no table to save as {kind}; use .html or .json")
        else:
            from netogeny.io.writing import write_table

            write_table(table, output)
