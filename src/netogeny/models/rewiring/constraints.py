"""What a random graph can keep of a network besides its degrees, and how to say so."""

from collections.abc import Sequence
from typing import TypeAlias

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.phrases import listed

Keep: TypeAlias = str | Sequence[str] | None

# Each word that `keep=` takes, in the order of the ladder, and its name in a sentence.
KEPT = {
    "degrees": "degrees",
    "mutual": "mutual links",
    "strengths": "strengths",
    "mixing": "degree mixing",
    "triangles": "triangles",
    "groups": "groups",
    "edges": "edges",
}


def checked_keep(keep: Keep, graph: Graph) -> tuple[str, ...]:
    """Give what is kept besides degrees, in the order of the ladder.

    On a directed network every other constraint brings mutual links with it. On an undirected
    one they mean nothing, and are left out.
    """
    if isinstance(keep, str):
        keep = [keep]
    if not isinstance(keep, Sequence | set | frozenset | None):
        raise TypeError(f"keep must be a word or a list of words, such as 'mixing'; got {keep!r}")
    words = {OneOf(KEPT)("keep", word) for word in keep or ()} - {"degrees"}
    if "edges" in words:
        if others := sorted(words - {"edges"}):
            raise ValueError(
                f"keep='edges' only shuffles weights, so it cannot go with {others[0]}"
            )
        return ("edges",)
    words = words | {"mutual"} if words and graph.directed else words - {"mutual"}
    return tuple(word for word in KEPT if word in words)


def kept_text(keep: Sequence[str]) -> str:
    """Write "degrees, degree mixing and triangles"."""
    return listed([KEPT[word] for word in ("degrees", *keep)])
