"""Independent runs of a model, or the one run that a real network is, and what they cost."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Whole
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes, require_memory
from netogeny.core.parallel import parallel_map
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.models.base import Model
from netogeny.models.registry import as_model
from netogeny.models.static.configuration import Configuration
from netogeny.models.theory import Theory

T = TypeVar("T")

# More runs than this would take longer than anyone waits, and are taken for a slip.
SAMPLES = Whole(1, 10**6)
# Work is counted in visits to a node or an arc, of which a core makes about 10^9 a second.
# A swap takes about 16 ns.
_VISITS_A_SWAP = 16

# A model, its spec, or a network.
Network: TypeAlias = Model | str | GraphLike


@dataclass(frozen=True)
class Runs:
    """The `first` run is drawn at once, so that the rows of all can be chosen from it."""

    model: Model | None
    first: Graph
    streams: list[np.random.Generator]

    @classmethod
    def of(cls, network: Network, replicates: int, rng: Seed) -> "Runs":
        """Prepare `replicates` runs of a model. A network has only one."""
        replicates, rng = SAMPLES("replicates", replicates), as_generator(rng)
        if not isinstance(network, Model | str):
            return cls(None, as_graph(network), rng.spawn(1))
        model = as_model(network)
        return cls(model, model.sample(rng=rng), rng.spawn(replicates))

    def __len__(self) -> int:
        return len(self.streams)

    @property
    def label(self) -> str:
        return self.model.spec if self.model else self.first.provenance.source or "network"

    @property
    def theory(self) -> Theory:
        return self.model.theory if self.model else Theory()

    def map(
        self,
        task: Callable[[Graph, np.random.Generator], T],
        numbers: int,
        executor: Executor | None,
    ) -> list[T]:
        """Apply a task, whose answer holds about so many `numbers`, to each run."""
        require_memory(24 * numbers * len(self), f"keeping {len(self):,} runs")
        subjects: list[Any] = [self.first, *[self.model] * (len(self) - 1)]
        label = f"Running {self.label}" if len(self) > 1 else None
        memory = 4 * graph_bytes(self.first.n_nodes, self.first.n_edges)
        return run_on(subjects, task, self.streams, executor, label, memory)


def run_on(
    subjects: Sequence[Graph | Model],
    task: Callable[..., T],
    streams: Sequence[np.random.Generator],
    executor: Executor | None,
    label: str | None,
    memory: float,
) -> list[T]:
    """Call ``task(graph, rng=)`` on each graph, or on a sample of each model, in parallel."""
    runs = zip(subjects, streams, strict=True)
    return parallel_map(partial(_run, task), runs, executor=executor, label=label, memory=memory)


def sampling_cost(model: Model) -> float:
    """What a sample takes beyond a pass over its edges, in visits: the swaps of a rewiring."""
    return _VISITS_A_SWAP * model.sampling_work if isinstance(model, Configuration) else 0


def over_runs(name: str, values: ArrayLike) -> dict[str, Floats]:
    """Columns for the mean over axis 0, its standard error, and the central 95% of the runs.

    Runs in which a value is undefined are left out of it.
    """
    runs = np.sort(np.asarray(values, float), axis=0)
    count = (~np.isnan(runs)).sum(axis=0)

    def quantile(share: float) -> Floats:
        place, columns = share * np.maximum(count - 1, 0), np.arange(runs.shape[1])
        below, above = (runs[edge(place).astype(int), columns] for edge in (np.floor, np.ceil))
        return below + (above - below) * (place % 1)

    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(runs, axis=0) / count
        variance = np.nansum((runs - mean) ** 2, axis=0) / (count - 1)
        return {
            name: mean,
            f"{name}_error": np.sqrt(variance / count),
            f"{name}_low": quantile(0.025),
            f"{name}_high": quantile(0.975),
        }


def _run(task: Callable[..., T], run: tuple[Graph | Model, np.random.Generator]) -> T:
    subject, rng = run
    return task(subject if isinstance(subject, Graph) else subject.sample(rng=rng), rng=rng)
