"""What the names of columns say."""

import re
from collections.abc import Sequence

_SURE_ENDS = "source-target from-to"
_LIKELY_ENDS = """src-dst src-dest src-tgt src-trg source-destination source-dest origin-destination
    origin-dest sender-receiver sender-recipient citing-cited ego-alter parent-child u-v i-j
    follower-followee follower-followed caller-callee exporter-importer reporter-partner
    predator-prey bait-prey start-end head-tail subject-object quelle-ziel von-nach source-cible
    origen-destino 1-2 0-1 a-b"""
# Each pair names the two ends of an edge, alone or inside a longer name such as FromNodeId.
_ENDS = [[pair.split("-") for pair in pairs.split()] for pairs in (_SURE_ENDS, _LIKELY_ENDS)]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_NAMES_JUDGED = 200  # A wider table is a matrix, whose names are those of nodes.


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


TIMES = _set("time timestamp datetime date ts when created year month day hour minute")
"""Words that make a column's name that of a time."""
WEIGHTS = ("weight", "weights", "w", "value", "count", "n", "freq", "frequency", "strength")
"""The names of a column of weights, best first."""
CODES = _set("type kind class category label layer group relation sign id index key is has flag")
"""Words that make a column of numbers one of codes, in which 0 is a code like any other."""
THINGS = _set("item movie film product book song track artist group event course tag page venue")
"""What people rate, join or buy: the second kind of node in a two-mode table."""
NOUNS = THINGS.union(TIMES, WEIGHTS[:2], WEIGHTS[3:5]) | _set(
    """node vertex id index name label user person actor author character gene protein paper member
    friend hero comic company director plant pollinator species site host city country airport
    station word hashtag customer student drug disease type partner contact neighbour neighbor"""
)
"""Words that name a column sooner than a node."""


SUMMARY = re.compile(
    r"(?i)((grand|sub)[ -]?)?(totals?|totale|sum|summe|gesamt|count|mean|average|median)\b.*"
)
"""How the row begins in which a spreadsheet sums up those above it."""


def words(name: str) -> list[str]:
    """The words of a column's name: ``FromNodeId`` gives from, node, id."""
    return [word.lower() for word in _WORD.findall(name)]


def named_ends(names: Sequence[str], *, sure: bool = False) -> list[tuple[int, int]]:
    """The pairs of columns that are named as two ends, the plainest or else the leftmost first.

    Only source and target, or from and to, are `sure`.
    """
    spelled = [tuple(words(name)) for name in names[:_NAMES_JUDGED]]
    place = {name: k for k, name in reversed([*enumerate(spelled)]) if TIMES.isdisjoint(name)}
    found = []
    present = {word for name in place for word in name}
    for rank, pairs in enumerate(_ENDS[:1] if sure else _ENDS):
        for one, other in filter(present.issuperset, pairs):
            # By themselves, 0, 1 and a are ids or the numbers of columns.
            for name in (n for n in place if one in n and n not in [("0",), ("1",), ("a",)]):
                partner = tuple(other if word == one else word for word in name)
                if partner in place:
                    plainness = (0, False) if rank else (len(name), "id" not in name)
                    found.append((rank, plainness, place[name], place[partner]))
    return [pair[2:] for pair in sorted(found)]
