"""An atlas: the traits and measures of networks whose kinds are known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from netogeny.atlas.discriminant import Discriminant
from netogeny.atlas.traits import TRAITS, main_component, traits
from netogeny.core.errors import NotApplicableError
from netogeny.core.files import PathLike
from netogeny.core.parallel import parallel_map
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.io.options import Options, blaming
from netogeny.io.reading import read_table
from netogeny.io.tables.spelling import numbers
from netogeny.measures.summary import measure

MEASURES = (
    *("nodes", "edges", "mean_degree", "density", "max_degree", "triangles", "transitivity"),
    *("average_clustering", "assortativity", "max_core", "diameter", "mean_distance"),
)
OTHER = "other"
"""The kind of a network that may be named as a neighbour, but stands for no kind."""

_TEXTS = ("name", "kind", "family", "credit")
_TRAIT_COLUMNS = [f"trait_{name}" for name in TRAITS]
_COLUMNS = (*_TEXTS, *MEASURES, *_TRAIT_COLUMNS)
# The powers that calibration tries, from very cautious chances to the scores as they are.
_SHARPNESSES = np.linspace(0.1, 1, 19)
# Calibration refits the atlas once for each of this many folds, at most.
_MOST_FOLDS = 100


class HeldOut(NamedTuple):
    """What an atlas says of each of its own networks, when that network's family is left out."""

    sharpness: float
    chances: Floats
    nearest: Floats


@dataclass(frozen=True, eq=False)
class Atlas(Result):
    """Networks of known kinds, as measurements only.

    Attributes
    ----------
    table : polars.DataFrame
        A row for each network: its `name`, `kind`, `family` and `credit`, the measures of its
        largest component, and its traits. Networks of one family are near-copies.

    See Also
    --------
    build_atlas : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> "two-mode" in ng.classify(ng.example("karate")).atlas.kinds
    True
    """

    view = "atlas"

    table: pl.DataFrame

    def __post_init__(self) -> None:
        if missing := [c for c in _COLUMNS if c not in self.table]:
            raise ValueError(f"this is no atlas: it has no column {missing[0]!r}")
        if not np.isfinite(self.traits).all():
            raise ValueError("every trait of an atlas must be a number")
        if len(self.kinds) < 2 or np.bincount(self.labels[self.labels >= 0]).min() < 2:
            raise ValueError("an atlas needs at least two kinds, and two networks of each")

    def save(self, path: PathLike) -> None:
        """Write the table as CSV, Parquet or a workbook, which `classify` takes as its `atlas`."""
        from netogeny.io.writing import write_table

        write_table(self.table, path)

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds that it can name, in alphabetical order."""
        return sorted(set(self.table["kind"]) - {OTHER})

    @cached_property
    def labels(self) -> Int64s:
        """Each network's place in `kinds`, or -1."""
        return np.array([self.kinds.index(k) if k != OTHER else -1 for k in self.table["kind"]])

    @cached_property
    def traits(self) -> Floats:
        """A row of traits for each network."""
        return self.table.select(_TRAIT_COLUMNS).cast(pl.Float64, strict=False).to_numpy()

    @cached_property
    def discriminant(self) -> Discriminant:
        return self._fitted(self.labels >= 0)

    @cached_property
    def held_out(self) -> HeldOut:
        """Leave out each family in turn, and find the sharpness that then predicts best."""
        family = np.unique(self.table["family"].to_numpy(), return_inverse=True)[1]
        folds = family % _MOST_FOLDS if family.max() else np.arange(len(family))
        chances = np.empty((len(_SHARPNESSES), len(folds), len(self.kinds)))
        nearest = np.empty(len(folds))
        for fold in np.unique(folds):
            fitted = self._fitted((folds != fold) & (self.labels >= 0))
            for row in np.flatnonzero(folds == fold):
                own = self.traits[row]
                chances[:, row] = [fitted.chances(own, sharpness) for sharpness in _SHARPNESSES]
                nearest[row] = fitted.distances(own, self.traits[folds != fold]).min()
        known = np.flatnonzero(self.labels >= 0)
        # A kind with no example left has no chance, which the floor keeps from deciding.
        best = np.log(chances[:, known, self.labels[known]] + 1e-3).sum(axis=1).argmax()
        return HeldOut(float(_SHARPNESSES[best]), chances[best], nearest)

    @property
    def ranks(self) -> Int64s:
        """For each network of a kind, the place from 1 that its kind gets when it is held out."""
        chances, labels = self.held_out.chances[self.labels >= 0], self.labels[self.labels >= 0]
        return (chances >= chances[np.arange(len(labels)), labels][:, None]).sum(axis=1)

    def _fitted(self, rows: Any) -> Discriminant:
        return Discriminant.fit(self.traits[rows], self.labels[rows], len(self.kinds))


def build_atlas(
    networks: Mapping[str, GraphLike] | Iterable[GraphLike],
    kinds: Iterable[str],
    *,
    families: Iterable[str] | None = None,
    rng: Seed = None,
) -> Atlas:
    """Measure networks whose kinds you know, for `classify` to place others among them.

    Parameters
    ----------
    networks : mapping or iterable of GraphLike
        The networks or their files, by name if a mapping.
    kinds : iterable of str
        The kind of each. There must be two kinds or more, and two networks of each. The kind
        "other" marks a network that stands for no kind.
    families : iterable of str, optional
        A label for each that near-copies share, such as scans of one person. They are left out
        together when the chances are calibrated.
    rng : int or numpy.random.Generator, optional
        Seed of all random draws.

    Returns
    -------
    Atlas
        Their measurements, with no edges, and how well their kinds can be told apart.

    See Also
    --------
    classify : Use the atlas.

    Examples
    --------
    >>> import netogeny as ng
    >>> models = [ng.BarabasiAlbert(200, 2), ng.WattsStrogatz(200, 4, 0.1)] * 3
    >>> graphs = [model.sample(rng=seed) for seed, model in enumerate(models)]
    >>> atlas = build_atlas(graphs, ["hubs", "ring"] * 3, rng=1)
    >>> ng.classify(models[1].sample(rng=9), atlas=atlas, rng=1).table["kind"][0]
    'ring'
    """
    names = list(map(str, networks)) if isinstance(networks, Mapping) else None
    given = list(networks.values() if isinstance(networks, Mapping) else networks)
    names = names or [str(g if isinstance(g, str | Path) else i + 1) for i, g in enumerate(given)]
    texts = {"name": names, "kind": [*map(str, kinds)], "family": [*map(str, families or names)]}
    for argument, column in ("kinds", texts["kind"]), ("families", texts["family"]):
        if len(column) != len(given):
            raise ValueError(f"{argument} must have {len(given)} entries; got {len(column)}")
    tasks = zip(names, given, as_generator(rng).spawn(len(given)), strict=True)
    rows = pl.DataFrame(parallel_map(_measured, tasks, label="Measuring"), infer_schema_length=None)
    return Atlas(pl.DataFrame(texts).with_columns(credit=pl.lit("")).hstack(rows))


def as_atlas(atlas: Atlas | PathLike | None) -> Atlas:
    """Take an atlas, the file of one, or None for the one that is shipped."""
    if atlas is None:
        return _shipped()
    return atlas if isinstance(atlas, Atlas) else _read(atlas)


def as_points(traits: Floats) -> Floats:
    """Turn rows of traits into points whose distances are those of the shipped atlas."""
    return traits @ _shipped().discriminant.whitening / np.sqrt(len(TRAITS))


@cache
def _shipped() -> Atlas:
    return _read(str(files(__package__) / "atlas.csv"))


def _read(path: PathLike) -> Atlas:
    options = Options(header=True, comments="")
    with blaming(str(path)):
        table = read_table(path, options)
        given = {table.name(place).lower(): cells for place, cells in enumerate(table.columns)}
        columns = {
            name: given[name].cast(pl.String).fill_null("")
            if name in _TEXTS
            else numbers(given[name], table.where, separator=table.separator).cast(pl.Float64)
            for name in _COLUMNS
            if name in given
        }
        return Atlas(pl.DataFrame(columns))


def _measured(task: tuple[str, GraphLike, np.random.Generator]) -> dict[str, float]:
    name, graph, rng = task
    try:
        main = main_component(as_graph(graph))
    except NotApplicableError as error:
        raise ValueError(f"network {name}: {error}") from None
    measures = measure(main, rng=rng)
    row = {name: float(getattr(measures, name)) for name in MEASURES}
    return row | dict(zip(_TRAIT_COLUMNS, traits(main, rng).tolist(), strict=True))
