"""Where a graph came from, and what was done to it on the way."""

from dataclasses import dataclass, field

from netogeny.core.phrases import counted

RULES = {
    "sum": "weights summed",
    "count": "counts kept as weights",
    "mean": "weights averaged",
    "min": "least weight kept",
    "max": "greatest weight kept",
    "first": "first weight kept",
    "last": "last weight kept",
}
"""The rules by which repeated edges become one, and what a report says of each."""


@dataclass(frozen=True)
class Provenance:
    """The record of a reading, which reports quote.

    Attributes
    ----------
    source, format : str or None
        The name of the file or model, and the format in which a file was read.
    loops_dropped : int
        Edges from a node to itself that were left out.
    repeats_merged : int
        Edges that were merged into an earlier one, the second of each mutual pair included.
    mutual_pairs : int
        Pairs that were linked both ways and became one undirected edge.
    weight_rule : str or None
        How merged edges got their weight: a key of `RULES`, or None if no weight changed.
    direction_ignored : bool
        Whether the data state a direction that the graph does not keep.
    direction_unstated : bool
        Whether the data do not say if they have a direction, as a plain edge list does not.
    notes : tuple of str
        Whole sentences, such as those that name the columns taken.
    first_rows : tuple of tuple of str
        Of a table, the columns' numbers, any names, and the first rows, which `inspect` shows.

    Examples
    --------
    >>> Provenance(repeats_merged=2, weight_rule="count").sentences()
    ['2 repeated edges merged, counts kept as weights.']
    """

    source: str | None = None
    format: str | None = None
    loops_dropped: int = 0
    repeats_merged: int = 0
    mutual_pairs: int = 0
    weight_rule: str | None = None
    direction_ignored: bool = False
    direction_unstated: bool = False
    notes: tuple[str, ...] = ()
    first_rows: tuple[tuple[str, ...], ...] = field(default=(), repr=False)

    @property
    def weight_is_count(self) -> bool:
        """Whether the attribute ``weight`` counts repeated edges, and is no column of the data."""
        return self.weight_rule == "count"

    def sentences(self) -> list[str]:
        """Say everything that was done to the data.

        Returns
        -------
        list of str
            The notes, then what was dropped and merged.
        """
        repeats = self.repeats_merged - self.mutual_pairs
        steps = {
            f"{counted(self.loops_dropped, 'loop')} dropped": self.loops_dropped,
            f"{counted(repeats, 'repeated edge')} merged": repeats,
            f"{counted(self.mutual_pairs, 'mutual pair')} taken as one edge": self.mutual_pairs,
            RULES.get(self.weight_rule or "", ""): self.weight_rule,
            "direction ignored": self.direction_ignored,
        }
        done = ", ".join(step for step, taken in steps.items() if taken)
        return [*self.notes, *([f"{done.capitalize()}."] if done else [])]
