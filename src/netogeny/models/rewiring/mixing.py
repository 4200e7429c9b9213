"""Evidence that a chain of edge swaps has forgotten where it started."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from netogeny.core.phrases import number
from netogeny.core.result import Result
from netogeny.models.rewiring.constraints import kept_text

if TYPE_CHECKING:
    import polars as pl

# A trial counts as level if its second half moved at most this share more of the edges, beyond
# noise. Such a remainder is about squared by a walk twice as long.
_NEGLIGIBLE = 1e-3
# It must also have made this many swaps for each edge that has moved, and this many in all.
_SWAPS_PER_MOVED_EDGE, _FEWEST_SWAPS = 3, 200
# The swaps that a sample should make for each edge (10 is the usual rule), or for each edge that
# can move if that is fewer.
_WANTED_PER_EDGE, _WANTED_PER_MOVED_EDGE = 10, 30


class Checkpoint(NamedTuple):
    """A chain after so many attempts an edge: the swaps it has made, and the first edges gone."""

    swaps_per_edge: int
    accepted: int
    moved: int


def has_levelled_off(half_way: Checkpoint, end: Checkpoint, edges: int) -> bool:
    """Whether the second half of a walk lost no more of the first edges than chance explains."""
    noise = 3 * math.sqrt(2 * min(end.moved, edges - end.moved) + 1)
    # A chain that hardly moves would also look level.
    busy = end.accepted >= max(_FEWEST_SWAPS, _SWAPS_PER_MOVED_EDGE * end.moved)
    return busy and end.moved - half_way.moved <= noise + _NEGLIGIBLE * end.moved


def attempts_needed(end: Checkpoint, edges: int) -> float:
    """Give the attempts an edge that make 10 swaps an edge, or 30 an edge that can move if fewer.

    Edges between hubs settle well after the share of edges left looks level. They are few, but
    triangles and assortativity depend on them.
    """
    wanted = min(_WANTED_PER_EDGE * edges, _WANTED_PER_MOVED_EDGE * end.moved)
    return end.swaps_per_edge * wanted / max(end.accepted, 1)


@dataclass(frozen=True)
class Mixing(Result):
    """How a trial run of the swap chain lost the edges that it started with.

    Attributes
    ----------
    swaps_per_edge : float
        Swaps attempted for each edge in one sample.
    possible : bool
        False if the network is its own only rewiring.
    acceptance : float
        Share of attempts that made a swap; NaN if no swap is possible.
    edges_left : float
        Share of the original edges that a sample still holds. It need not reach 0: hubs are linked
        to each other in most graphs with their degrees.
    mixed : bool
        Whether that share levelled off, and a sample is long enough for the acceptance.
    steps, shares_left : tuple
        The curve: attempts an edge, and the share of original edges left by then. With `keep`, a
        sample also exchanges nodes that are alike, so `edges_left` can lie below the curve.
    keep : tuple of str
        What the chain keeps besides degrees.

    See Also
    --------
    Configuration.mixing : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.Configuration.fit(ng.example("karate")).mixing().mixed
    True
    """

    view = "mixing"

    swaps_per_edge: float
    possible: bool
    acceptance: float
    edges_left: float
    mixed: bool
    steps: tuple[int, ...]
    shares_left: tuple[float, ...]
    keep: tuple[str, ...] = ()

    @property
    def table(self) -> "pl.DataFrame":
        """The curve, with the columns `swaps_per_edge` and `edges_left`."""
        import polars as pl

        return pl.DataFrame({"swaps_per_edge": self.steps, "edges_left": self.shares_left})

    @property
    def sentence(self) -> str:
        """How far the samples are from the network, in words."""
        if self.keep == ("edges",):
            return "The edges stay where they are, and their attributes are shuffled."
        if not self.possible:
            because = "Only one simple graph has these degrees, so no swap was possible"
            if self.keep:
                because = f"No swap was found that keeps the {kept_text(self.keep)}"
            return f"{because}: the network is its own only rewiring."
        level = f"{number(100 * self.edges_left, 2 if self.edges_left < 0.1 else 3)}%"
        if self.keep:
            held = f"Samples that keep the {kept_text(self.keep)} hold {level} of the real edges"
            if self.mixed:
                return f"{held}."
            return (
                f"{held}. The swaps had not mixed after {number(self.swaps_per_edge)} attempts an "
                "edge, so they may be more like the network than those constraints demand."
            )
        effort = (
            f"Each sample takes {number(self.swaps_per_edge)} attempted swaps an edge, "
            f"{number(100 * self.acceptance, 3)}% of them accepted"
        )
        if self.mixed:
            return (
                f"{effort}; in a trial run the share of the original edges left had levelled off "
                f"by then, at {level}."
            )
        return (
            f"{effort}. That is too few to be sure of mixing, so samples may still resemble the "
            f"starting network: a trial of {self.steps[-1]:,} an edge left {level} of its edges."
        )

    def to_dict(self) -> dict[str, object]:
        """Give the fields and the sentence as plain data."""
        return super().to_dict() | {"sentence": self.sentence}
