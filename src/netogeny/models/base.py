"""What every model is: checked parameters, a sampler, a fit and a theory."""

from abc import ABC, abstractmethod
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Annotated, Any, ClassVar, Self, get_origin, get_type_hints

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.graph import Graph
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.result import plain
from netogeny.core.seeds import as_generator
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.models.theory import Theory

Nodes = Annotated[int, Whole(1, MAX_NODES), "final number of nodes"]

# A fit whose expected edges are off by more than this share cannot match the density.
_DENSITY_TOLERANCE = 0.2


@dataclass(frozen=True)
class Parameter:
    """One field of a model, as its ``Annotated[type, rule, "meaning"]`` hint declares it."""

    name: str
    meaning: str
    rule: Any
    default: Any

    @property
    def required(self) -> bool:
        return self.default is MISSING


@dataclass(frozen=True)
class Model(ABC):
    """A random network: a frozen dataclass whose fields are its parameters.

    A field hinted ``Annotated[float, Number(0, 1), "chance of a link"]`` is checked on
    construction and documented by ``netogeny models``. A subclass defines `expected_edges`,
    `_sample` and `_fit`, and takes part everywhere once it is passed to `register_model`.
    """

    name: ClassVar[str]
    """The model's name in a spec such as ``ba:n=1000,m=3``."""
    title: ClassVar[str]
    """The model's name in the middle of a sentence: only proper names have capitals."""
    borrows: ClassVar[str | None] = None
    """What `fit` copies from the data, such as "degrees". It then describes, not explains."""
    slow_to_fit: ClassVar[bool] = False
    """Whether `fit` takes as long as ten samples or more. `analyze` then spares large networks."""
    catch_all: ClassVar[bool] = False
    """Whether it holds many mechanisms at once. `identify` then tries it only if asked to."""

    def __post_init__(self) -> None:
        for parameter in parameters(type(self)):
            value = getattr(self, parameter.name)
            omitted = value is None and parameter.default is None
            if parameter.rule is not None and not omitted:
                object.__setattr__(self, parameter.name, parameter.rule(parameter.name, value))

    def sample(self, *, rng: Seed = None) -> Graph:
        """Draw one graph, with its edges in order of arrival."""
        require_graph_fits(self.n_nodes, self.expected_edges, f"a sample of {self.name}")
        return self._sample(as_generator(rng))

    @classmethod
    def fit(cls, graph: GraphLike, *, rng: Seed = None) -> Self:
        """Give the model of this family that is closest to `graph`.

        `rng` matters only to families that are fitted by simulation. Raises `NotApplicableError`
        where the family has no member of the graph's size or kind.
        """
        return cls._fit(as_graph(graph), as_generator(rng))

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        """The fitted members that `identify` should test apart, simplest first."""
        return [cls.fit(graph, rng=rng)]

    @property
    def n_nodes(self) -> int:
        """Nodes in every sample."""
        return int(self.n)  # type: ignore[attr-defined]

    @property
    @abstractmethod
    def expected_edges(self) -> float:
        """Mean edges in a sample, or an estimate of it: enough to refuse what cannot fit."""

    @property
    def theory(self) -> Theory:
        """What the model predicts without simulation."""
        return Theory()

    @abstractmethod
    def _sample(self, rng: np.random.Generator) -> Graph: ...

    @classmethod
    @abstractmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self: ...

    def misfit(self, graph: Graph) -> str | None:
        """Say what this fitted model cannot match in `graph` by construction, if anything."""
        edges = graph.simple.n_edges
        if abs(self.expected_edges - edges) <= _DENSITY_TOLERANCE * edges:
            return None
        return (
            f"The {self.title} fit cannot match the density: it makes about "
            f"{self.expected_edges:,.0f} edges, against {edges:,} observed."
        )

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters that are single values and differ from their defaults."""
        return {
            parameter.name: value
            for parameter in parameters(type(self))
            if isinstance(value := getattr(self, parameter.name), int | float | str)
            and value != parameter.default
        }

    @property
    def spec(self) -> str:
        """The model as the command line takes it, to six digits, less any arrays or graphs."""
        settings = ",".join(
            f"{name}={value:.6g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self.settings.items()
        )
        return f"{self.name}:{settings}" if settings else self.name

    def to_dict(self) -> dict[str, Any]:
        return {"model": self.name, "spec": self.spec, "parameters": plain(self.settings)}


@cache
def parameters(family: type[Model]) -> tuple[Parameter, ...]:
    """The parameters of a family, in order."""
    hints = get_type_hints(family, include_extras=True)
    found = []
    for part in fields(family):
        if part.init:
            hint = hints[part.name]
            notes = hint.__metadata__ if get_origin(hint) is Annotated else ()
            meaning = next((note for note in notes if isinstance(note, str)), "")
            rule = next((note for note in notes if callable(note)), None)
            found.append(Parameter(part.name, meaning, rule, part.default))
    return tuple(found)
