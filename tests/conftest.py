import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from netogeny.cli import run

# The first example of a property test compiles its kernels.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """The folder of real networks and samples, which is kept outside the project."""
    if not DATA.is_dir():
        pytest.skip("../shared/data is absent")
    return DATA


@pytest.fixture(scope="session")
def expected(data):
    return json.loads((data / "expected.json").read_text())


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=lambda token: pytest.fail(f"{token} in JSON"))

    @property
    def mistake(self):
        """The one line that a user's mistake leaves on stderr."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self.err
        return self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def command(*arguments):
        status = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        notices = [
            line for line in err.splitlines(True) if not line.startswith("Compiling kernels that")
        ]
        return Outcome(status, out, "".join(notices))

    return command


@pytest.fixture
def on_one_and_two_threads():
    """Call a function once on each number of threads."""
    from netogeny import set_threads

    def both(function):
        answers = []
        for threads in (1, 2):
            set_threads(threads)
            answers.append(function())
        return answers

    yield both
    set_threads(None)
