"""Arguments in, result out. Nothing here imports NumPy or Numba until a command runs."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

from cyclopts import App, CycloptsError, Group, Parameter

from netogeny import __version__
from netogeny.cli.common import Common
from netogeny.cli.questions import QUESTIONS
from netogeny.core.discovery import import_modules
from netogeny.core.errors import AmbiguousError
from netogeny.core.files import discard_drafts
from netogeny.core.phrases import printable

# The arguments by which commands name a file to write.
_OUTPUTS = ("output", "node_table", "edge_table", "save_missing")

# Exit statuses, as shells use them: a usage error, 128 + SIGINT and 128 + SIGPIPE.
_MISTAKE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def build_app() -> App:
    """Collect the commands, one from each module of `commands`."""
    app = App(
        name="netogeny",
        help="What kind of network is this, and what process could have made it?",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
    )
    groups: dict[str, Group] = {}
    for question, commands in QUESTIONS.items():
        groups |= dict.fromkeys(commands, Group.create_ordered(question))
    places = {name: place for place, name in enumerate(groups)}
    for name, module in import_modules("netogeny.cli.commands").items():
        app.command(getattr(module, name), group=groups.get(name), sort_key=places.get(name))
    app.register_install_completion_command(add_to_startup=False)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command and give its exit status. A user's mistake is one line on stderr."""
    try:
        command, bound, _ = build_app().parse_args(
            arguments, exit_on_error=False, print_error=False
        )
        _protect_inputs(bound.arguments)
        with ExitStack() as stack:
            if "common" in bound.signature.parameters:
                # Never the signature's default, which would keep the seed that one run drew.
                stack.enter_context(bound.arguments.setdefault("common", Common()).applied())
            status = command(*bound.args, **bound.kwargs)
        sys.stdout.flush()
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        cause = error.strerror or str(error)
        return _refuse(f"{error.filename}: {cause}" if error.filename else cause)
    except MemoryError as error:
        return _refuse(f"out of memory. {error}")
    except AmbiguousError as error:  # Its first rows and readings need their own lines.
        print("netogeny:", printable(str(error)), file=sys.stderr)
        return _MISTAKE
    except (CycloptsError, ValueError) as error:
        return _refuse(str(error))
    return status if isinstance(status, int) else 0


def main() -> NoReturn:
    """Run the command in a thread, so that Ctrl-C is heard even while a kernel runs."""
    gc.set_threshold(20_000)  # Imports make most of the objects, and none of those is garbage.
    statuses: list[int] = []
    worker = threading.Thread(target=lambda: statuses.append(run(sys.argv[1:])), daemon=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)
    except KeyboardInterrupt:
        discard_drafts()
        if sys.stderr.isatty():
            os.write(2, b"\x1b[?25h\n")  # A progress bar hides the cursor.
        os._exit(_INTERRUPTED)
    if statuses == [_PIPE_CLOSED]:
        os._exit(_PIPE_CLOSED)  # A normal exit would try to flush into the pipe again.
    gc.freeze()
    sys.exit(statuses[0] if statuses else 1)


def _protect_inputs(arguments: Mapping[str, Any]) -> None:
    """Refuse to write a result over a file that it is computed from."""
    others = {name: value for name, value in arguments.items() if name not in _OUTPUTS}
    inputs = [
        *others.values(),
        *others.get("more", ()),
        getattr(others.get("reading"), "nodes", None),
    ]
    for output in filter(None, map(arguments.get, _OUTPUTS)):
        if any(_is_same_file(Path(output), given) for given in inputs):
            raise ValueError(f"{output} is an input of this command; write to another file")


def _is_same_file(output: Path, given: Any) -> bool:
    try:
        return isinstance(given, str | Path) and output.is_file() and output.samefile(given)
    except OSError:  # Most arguments name no file.
        return False


def _refuse(message: str) -> int:
    print("netogeny:", printable(" ".join(message.split())), file=sys.stderr)
    return _MISTAKE
