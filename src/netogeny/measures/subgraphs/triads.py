"""The triad census of a directed network.

Only triangles are searched for. Open triads follow from how many links of each kind a node has,
and unconnected ones from how many the network has.
"""

from functools import cache
from itertools import product
from math import comb

import numpy as np

from netogeny.core.adjacency import arc_position
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.subgraphs.motifs import by_rising_degree

# A name counts the mutual, one-way and absent links, then says Down, Up, Cyclic or Transitive.
TRIADS = {
    "003": "A  B  C",
    "012": "A→B  C",
    "102": "A↔B  C",
    "021D": "A←B→C",
    "021U": "A→B←C",
    "021C": "A→B→C",
    "111D": "A↔B←C",
    "111U": "A↔B→C",
    "030T": "A→B→C, A→C",
    "030C": "A→B→C→A",
    "201": "A↔B↔C",
    "120D": "A←B→C, A↔C",
    "120U": "A→B←C, A↔C",
    "120C": "A→B→C, A↔C",
    "210": "A→B↔C, A↔C",
    "300": "A↔B↔C↔A",
}
CONNECTED_TRIADS = tuple(TRIADS)[3:]

# A link as one of its ends sees it, and as the other end then does.
_OUT, _IN, _MUTUAL = 1, 2, 3
_REVERSED = {_OUT: _IN, _IN: _OUT, _MUTUAL: _MUTUAL}
# The open triad that two links make at the node they share.
_OPEN = {
    (_OUT, _OUT): "021D",
    (_IN, _IN): "021U",
    (_OUT, _IN): "021C",
    (_IN, _MUTUAL): "111D",
    (_OUT, _MUTUAL): "111U",
    (_MUTUAL, _MUTUAL): "201",
}


def triad_census(graph: GraphLike) -> dict[str, int]:
    """Count the sets of three nodes in each of the 16 classes of directed triad.

    Loops and repeated edges are ignored, and an undirected edge counts as mutual. Takes
    O(n + E^1.5) time at worst, and close to O(n + E) on sparse networks.

    Parameters
    ----------
    graph : GraphLike
        The network.

    Returns
    -------
    dict of str to int
        The count of each class. Its name gives the numbers of mutual, one-way and absent links,
        as in "030T", the feed-forward loop.

    See Also
    --------
    motif_profile : Test the counts against random graphs.
    motifs : Count undirected patterns of three and four nodes.

    References
    ----------
    .. [1] P. W. Holland and S. Leinhardt, Local structure in social networks, Sociological
       Methodology 7, 1 (1976).

    Examples
    --------
    >>> from netogeny import Graph
    >>> census = triad_census(Graph.from_edges([(0, 1), (1, 2), (0, 2)], directed=True))
    >>> census["030T"], sum(census.values())
    (1, 1)
    """
    graph = as_graph(graph)
    rank, indptr, indices, middle = by_rising_degree(graph)
    n, kind = len(rank), np.zeros(len(indices), np.uint8)
    _mark_directions(graph.edges, graph.directed, rank, indptr, indices, kind)
    tallies, links = np.zeros((4, 4, 4), np.int64), np.zeros((n, 4), np.int32)
    one_way, mutual = _tally(indptr, indices, middle, kind, np.zeros(n, np.uint8), links, tallies)
    *connected, one_way_counted, mutual_counted = _census_matrix().dot(tallies.ravel()).tolist()
    # Each link lies in n - 2 triads, and those not yet counted have no other link.
    linked = [one_way * (n - 2) - one_way_counted, mutual * (n - 2) - mutual_counted, *connected]
    return dict(zip(TRIADS, [comb(n, 3) - sum(linked), *linked], strict=True))


@cache
def _census_matrix() -> Int64s:
    """What turns tallies into the connected triads, then their one-way and their mutual links."""
    rows = {name: np.zeros((4, 4, 4), np.int64) for name in CONNECTED_TRIADS}
    for (a, b), name in _OPEN.items():
        rows[name][0, a, b] = 1
    for kinds in product(_REVERSED, repeat=3):
        uv, uw, vw = kinds
        pairs = (uv, uw), (_REVERSED[uv], vw), (_REVERSED[uw], _REVERSED[vw])
        corners = [_OPEN[min(pair), max(pair)] for pair in pairs]
        rows[_closed_name(corners, kinds.count(_MUTUAL))][kinds] = 1
        for corner in corners:
            rows[corner][kinds] -= 1
    links = [sum(int(name[digit]) * row for name, row in rows.items()) for digit in (1, 0)]
    return np.reshape([*rows.values(), *links], (-1, 64))


def _closed_name(corners: list[str], mutual: int) -> str:
    if mutual == 0:
        return "030T" if "021D" in corners else "030C"
    if mutual == 1:  # The corner opposite the mutual link decides.
        return "120" + min(corners)[-1]
    return "210" if mutual == 2 else "300"


@no_refcounts
@kernel
def _mark_directions(
    edges: Int32s, directed: bool, rank: Int32s, indptr: Int64s, indices: Int32s, kind: Array
) -> None:
    last = len(edges) - 1
    for e in range(len(edges)):
        far, near = min(e + 16, last), min(e + 8, last)
        prefetch(indptr, min(rank[edges[far, 0]], rank[edges[far, 1]]))
        row = indptr[min(rank[edges[near, 0]], rank[edges[near, 1]])]
        prefetch(indices, row)
        prefetch(kind, row)
        u, v = np.int64(rank[np.uint32(edges[e, 0])]), np.int64(rank[np.uint32(edges[e, 1])])
        if u != v:
            seen = _OUT if u < v else _IN
            kind[arc_position(indptr, indices, min(u, v), max(u, v))] |= (
                seen if directed else _MUTUAL
            )


@no_refcounts
@kernel
def _tally(
    indptr: Int64s,
    indices: Int32s,
    middle: Int64s,
    kind: Array,
    marked: Array,
    links: Int32s,
    tallies: Int64s,
) -> tuple[int, int]:
    """Tally by the kinds of their links the triangles u < v < w, and at [0] each node's pairs.

    Gives the numbers of one-way and of mutual links.
    """
    one_way = mutual = 0
    for u in range(len(middle)):
        begin, end = np.uint64(middle[u]), np.uint64(indptr[u + 1])
        for j in range(begin, end):
            v = np.uint32(indices[j])
            prefetch(indices, middle[v])
            marked[v] = kind[j]
            links[u, kind[j]] += 1
            links[v, _MUTUAL if kind[j] == _MUTUAL else _MUTUAL - kind[j]] += 1
        for j in range(begin, end):
            v = np.uint32(indices[j])
            for i in range(np.uint64(middle[v]), np.uint64(indptr[np.uint64(v + 1)])):
                if marked[np.uint32(indices[i])]:
                    tallies[kind[j], marked[np.uint32(indices[i])], kind[i]] += 1
        for j in range(begin, end):
            marked[np.uint32(indices[j])] = 0
        for a in range(1, 4):
            own = np.int64(links[u, a])
            tallies[0, a, a] += own * (own - 1) >> 1
            for b in range(a + 1, 4):
                tallies[0, a, b] += own * links[u, b]
        one_way += links[u, _OUT]
        mutual += links[u, _MUTUAL]
    return one_way, mutual // 2
