"""A network placed among real ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from netogeny.atlas.collection import MEASURES, OTHER, Atlas, as_atlas
from netogeny.atlas.traits import TRAITS, main_component, traits
from netogeny.core.files import PathLike
from netogeny.core.graph import Graph
from netogeny.core.phrases import listed, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, standing
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.registry import evaluate
from netogeny.structure.giant import part_examined

# The neighbours and the deciding traits that are listed.
_NEAREST, _DECIDING = 5, 4
# A second kind is named in the finding if it has at least this share of the first one's chance.
_RIVAL = 0.5
# A row is the network itself if these measures of it agree. Models' samples can share the counts.
_SIGNATURE = ("nodes", "edges", "triangles", "max_degree", "assortativity")
# Below this chance, the first kind was wrong for most networks of the shipped atlas.
_CLEAR = 0.4


@dataclass(frozen=True)
class Classification(Result):
    """The kinds of real network that one network resembles.

    A resemblance is one of shape. It does not show what the network's nodes and links are.

    Attributes
    ----------
    kinds : tuple of str
        Every kind of the atlas, the likeliest first, or none if the network is unlike any.
    table : polars.DataFrame
        Each `kind` and its `chance`, supposing that the network is of one of them.
    nearest : polars.DataFrame
        The `name`, `kind`, `distance` and `credit` of the closest networks. A distance of 1 is
        the usual variation within a kind.
    deciding : polars.DataFrame
        The traits that speak most for the first kind, or that set the network apart if it has
        none, each with its `z` among all networks of the atlas.
    p_value : float
        The share of the atlas's networks that are as far from their own nearest neighbour.
    itself : int or None
        The network's own row, if it is in the atlas. The chances are then no prediction.
    part : str or None
        What was placed, in words, if the largest component is much less than the whole.
    traits : numpy.ndarray
        The network's traits.
    atlas : Atlas
        The networks that it was compared with.

    See Also
    --------
    classify : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> classify(ng.example("les-miserables")).itself is not None
    True
    """

    view = "atlas"

    kinds: tuple[str, ...]
    table: pl.DataFrame
    nearest: pl.DataFrame
    deciding: pl.DataFrame
    p_value: float
    itself: int | None
    part: str | None
    traits: Floats = field(repr=False)
    atlas: Atlas = field(repr=False)

    @property
    def finding(self) -> str:
        """The answer, in two sentences."""
        marks = [f"{title} ({'high' if z > 0 else 'low'})" for title, z in self.deciding.rows()[:2]]
        subject = self.part or "It"
        if self.itself is not None:
            name, kind = self.atlas.table.select("name", "kind").row(self.itself)
            labelled = f', of the kind "{kind}"' * (kind != OTHER)
            nearest = self.nearest["name"][0]
            return f"{subject} is in the atlas, as {name}{labelled}. Nearest to it: {nearest}."
        if not self.kinds:
            known = f"the {self.atlas.table.height} networks that we know"
            return f"{subject} is unlike any of {known}. It stands apart by its {listed(marks)}."
        (first, chance), (second, less) = self.table.rows()[:2]
        rival = f', or "{second}" ({percent(less)})' * (less >= _RIVAL * chance)
        doubt = f"No one kind stands out, but {subject.lower()}" if chance < _CLEAR else subject
        return (
            f'{doubt} most resembles networks of the kind "{first}" '
            f"(chance {percent(min(chance, 0.99))}){rival}; nearest: {self.nearest['name'][0]}. "
            f"That rests most on its {listed(marks)}."
        )

    @property
    def method(self) -> str:
        """What was done, for a paper's methods paragraph."""
        ranks = self.atlas.ranks
        return (
            f"The largest component was compared with {self.atlas.table.height} networks of known "
            f"kind on {len(TRAITS)} traits, by a regularised discriminant. With each of those left "
            f"out in turn, its kind came first for {percent((ranks == 1).mean())} and in the first "
            f"three for {percent((ranks <= 3).mean())}."
        )

    def places(self, measures: Any) -> dict[str, tuple[int, int, float, float]]:
        """Place each of a network's `measures` among the networks of the likeliest kind.

        Gives how many of them it exceeds, how many there are, and their least and greatest value.
        """
        alike = _others(self.atlas.table, self.itself).filter(pl.col("kind").is_in(self.kinds[:1]))
        places = {}
        for name in MEASURES:
            theirs, own = alike[name].drop_nans().drop_nulls().to_numpy(), getattr(measures, name)
            if len(theirs) and own == own and not own == theirs.min() == theirs.max():
                places[name] = int((theirs < own).sum()), len(theirs), theirs.min(), theirs.max()
        return places

    def to_dict(self) -> dict[str, Any]:
        return {"finding": self.finding, **super().to_dict(), "method": self.method}


def classify(
    graph: GraphLike, *, atlas: Atlas | PathLike | None = None, rng: Seed = 0
) -> Classification:
    """Say which kinds of real network this one resembles, or that it is unlike any.

    The network's traits allow for its size and density, and are compared with those of an atlas
    of networks of known kind. The chances are calibrated by leaving each of those out in turn.

    Parameters
    ----------
    graph : GraphLike
        The network. Its largest component is used, without weights or direction.
    atlas : Atlas or path, optional
        Your own atlas, or its file. The default is the one that is shipped, of real networks
        whose kinds are model-labelled.
    rng : int or numpy.random.Generator, optional
        Seed of the rewired copies that traits are taken against.

    Returns
    -------
    Classification
        The kinds with their chances, the nearest networks and the traits that decide.

    See Also
    --------
    build_atlas : Make an atlas of your own networks.
    explain : What process could have made the network.

    Examples
    --------
    >>> import netogeny as ng
    >>> classify(ng.WattsStrogatz(500, 10, 0).sample()).kinds
    ()
    """
    return placed(as_graph(graph).simple, as_atlas(atlas), as_generator(rng))


def placed(
    graph: Graph,
    atlas: Atlas,
    rng: np.random.Generator,
    *,
    main: Graph | None = None,
    nulls: Sequence[Graph] = (),
) -> Classification:
    """Classify a simple graph, reusing its `main` component and `Configuration` samples of it."""
    main = main_component(graph if main is None else main)
    plain = main.n_nodes == graph.n_nodes and graph.sides is None and graph.projected_from is None
    own = traits(main, rng, nulls if plain else ())
    signature = list(evaluate(main, _SIGNATURE).values())
    # The shipped atlas is rounded to five digits.
    same = np.isclose(atlas.table.select(_SIGNATURE).to_numpy(), signature, 1e-4).all(axis=1)
    fitted, held_out = atlas.discriminant, atlas.held_out
    chances, distances = (
        fitted.chances(own, held_out.sharpness),
        fitted.distances(own, atlas.traits),
    )
    itself = int(same.argmax()) if same.any() else None
    order = np.argsort(-chances, kind="stable")
    p_value = standing(distances.min(), held_out.nearest).p_upper
    # A small atlas cannot give a low p-value, but can still show a network far beyond its own.
    unlike = p_value <= LEVEL or distances.min() > 2 * held_out.nearest.max()
    centre = atlas.traits.mean(axis=0)
    z = (own - centre) / (atlas.traits.std(axis=0) + 1e-9)
    towards_kind = (fitted.means[order[0]] - centre) * (fitted.whitening**2).sum(axis=1)
    weighty = np.argsort(-(abs(z) if unlike else towards_kind * (own - centre)))
    # Of a trait and its excess over rewired copies, only the weightier is named.
    measures = np.array([name.removeprefix("excess_") for name in TRAITS])[weighty]
    deciding = weighty[np.sort(np.unique(measures, return_index=True)[1])][:_DECIDING]
    neighbours = atlas.table.select("name", "kind", pl.Series("distance", distances), "credit")
    return Classification(
        kinds=() if unlike else tuple(atlas.kinds[kind] for kind in order),
        table=pl.DataFrame({"kind": atlas.kinds, "chance": chances})[order],
        nearest=_others(neighbours, itself).sort("distance").head(_NEAREST),
        deciding=pl.DataFrame({"trait": list(TRAITS.values()), "z": z})[deciding],
        p_value=p_value,
        itself=itself,
        part=part_examined(main, graph),
        traits=own,
        atlas=atlas,
    )


def _others(table: pl.DataFrame, itself: int | None) -> pl.DataFrame:
    return table.filter(np.arange(table.height) != itself)
