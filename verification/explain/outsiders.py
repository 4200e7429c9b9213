"""Networks of known cause that the recipe does not make, for the judges to learn from.

Without them the judges would be sure, and wrong, about anything unlike the recipe's own samples.
Each generator gives edges and its causes: 1 if present, NaN if arguable. The rest are absent.
No other network library is used here, so that those libraries remain a fair test.
"""

import numpy as np
from scipy import sparse
from scipy.spatial import Delaunay, KDTree
from simulate import draw_size, log_uniform

import netogeny as ng
from netogeny.ingredients.space import INGREDIENTS

ARGUABLE = np.nan


def ours(rng, spec):
    return ng.parse_model(spec).sample(rng=rng).edges


def weights(rng, n):
    """Draw heavy-tailed weights, as a power law or a lognormal, with mean 1."""
    if rng.random() < 0.6:
        ranks = rng.random(n) if rng.random() < 0.5 else (rng.permutation(n) + 0.5) / n
        w = np.minimum(ranks ** (-1 / rng.uniform(1.1, 2.3)), log_uniform(rng, 10, 10 + n))
    else:
        w = rng.lognormal(0, rng.uniform(0.6, 1.5), n)
    return w / w.mean()


def stubs(rng, w, count):
    """List `count` ends in proportion to `w`: independently, or matching it as nearly as can be."""
    at = rng.random(count) if rng.random() < 0.5 else (rng.permutation(count) + 0.5) / count
    return np.searchsorted(np.cumsum(w) / w.sum(), at).clip(max=len(w) - 1)


def random_graph(rng, n, k):
    return ours(rng, f"er:n={n},c={k * rng.uniform(0.7, 1)}"), {}


def uniform_growth(rng, n, k):
    return ours(rng, f"model-a:n={n},m={max(1, round(k / 2))}"), {}


def regular(rng, n, k):
    return rng.permutation(np.repeat(np.arange(n // 2 * 2), max(3, round(k)))).reshape(-1, 2), {
        "saturation": 1
    }


def attachment(rng, n, k):
    m = max(1, round(k / 2))
    spec = rng.choice(
        [
            f"ba:n={n},m={m}",
            f"ba:n={n},m={m},offset={rng.uniform(-0.5, 0.7) * m}",
            f"ba:n={n},m={m},power={rng.uniform(0.7, 1.4)}",
            f"price:n={n},m={m}",
        ],
        p=[0.55, 0.15, 0.15, 0.15],
    )
    return ours(rng, spec), {"preference": 1}


def fit_attachment(rng, n, k):
    return ours(rng, f"fitness:n={n},m={max(1, round(k / 2))}"), {
        "preference": 1,
        "fitness": ARGUABLE,
    }


def triads(rng, n, k):
    spec = f"holme-kim:n={n},m={max(2, round(k / 2))},p={rng.uniform(0.2, 1)}"
    return ours(rng, spec), {"preference": 1, "closure": 1}


def given_weights(rng, n, k):
    return stubs(rng, weights(rng, n), 2 * round(n * k / 2)).reshape(-1, 2), {"fitness": 1}


def duplication(rng, n, k):
    edges = ours(rng, f"duplication:n={min(n, 10_000)},p={rng.uniform(0.25, 0.65)}")
    return edges, {"copying": 1, "sides": ARGUABLE}


def ring(rng, n, k):
    half = max(2, min(round(k / 2), n // 8))
    p = log_uniform(rng, 0.003, 0.45)
    return ours(rng, f"ws:n={n},k={2 * half},p={p}"), {"nearness": 1, "saturation": ARGUABLE}


def points(rng, n, dimension=2):
    """Scatter points in a box, evenly or thinning out from a few centres."""
    if rng.random() < 0.6:
        return rng.random((n, dimension)) * rng.uniform(0.5, 1, dimension)
    centres = rng.random((rng.integers(1, 12), dimension))
    spread = rng.lognormal(-1.8, 0.6, (n, 1))
    return centres[rng.integers(len(centres), size=n)] + spread * rng.normal(size=(n, dimension))


def geometric(rng, n, k):
    """Link close pairs: all within a radius, or each with a chance that falls with distance."""
    k, dimension = min(max(k, 5), n / 4), rng.choice([2, 2, 2, 3])
    if rng.random() < 0.25:
        return ours(rng, f"geometric:n={n},c={k}"), {"nearness": 1}
    at = rng.random((n, dimension))
    wider = 1 if rng.random() < 0.5 else rng.uniform(1.5, 6)
    ball = np.pi if dimension == 2 else 4.19
    pairs = KDTree(at).query_pairs((wider * k / n / ball) ** (1 / dimension), output_type="ndarray")
    lengths = np.linalg.norm(at[pairs[:, 0]] - at[pairs[:, 1]], axis=1)
    order = np.argsort(lengths * rng.lognormal(0, rng.uniform(0.2, 1), len(pairs)))
    return pairs[order[: round(len(pairs) / wider)]], {"nearness": 1}


def nearest_neighbours(rng, n, k):
    at, count = points(rng, n, rng.choice([2, 3])), max(3, min(round(k / 1.3), n // 6))
    near = KDTree(at).query(at, count + 1)[1][:, 1:]
    edges = np.column_stack([np.repeat(np.arange(n), count), near.ravel()])
    return edges, {"nearness": 1, "saturation": ARGUABLE}


def subdivided(rng, edges, n):
    """Put a new node in the middle of some edges, and again, as stops along a line."""
    share = rng.choice([0, rng.uniform(0, 0.5)])
    for _ in range(rng.integers(1, 4)):
        cut = rng.random(len(edges)) < share
        middle = n + np.arange(cut.sum())
        halves = [np.column_stack([edges[cut, end], middle]) for end in (0, 1)]
        edges, n = np.vstack([edges[~cut], *halves]), n + len(middle)
    return edges


def triangulation(rng, n):
    """Give the edges of a Delaunay triangulation, and their lengths with some error."""
    at = points(rng, n)
    corners = Delaunay(at).simplices
    pairs = ng.Graph.from_edges(corners[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)).simple.edges
    length = np.linalg.norm(at[pairs[:, 0]] - at[pairs[:, 1]], axis=1)
    return pairs, length * rng.lognormal(0, rng.uniform(0, 1), len(length))


def lines(rng, n, k):
    """Routes between random places, each by the shortest way, as in a rail network."""
    pairs, cost = triangulation(rng, n := min(3 * n + 100, 3000))
    edges = []
    for start in rng.integers(n, size=round(n**0.5 * rng.uniform(0.15, 0.5)) + 3):
        costs = sparse.coo_array((cost * rng.lognormal(0, 0.5, len(cost)), pairs.T), (n, n))
        before = sparse.csgraph.dijkstra(costs, False, start, return_predecessors=True)[1]
        for node in rng.integers(n, size=rng.integers(1, 4)):
            while before[node] >= 0:
                edges.append((node, node := before[node]))
    edges = ng.Graph.from_edges(edges).simple.edges
    return subdivided(rng, edges, n), {"nearness": 1, "saturation": ARGUABLE}


def planar(rng, n, k):
    """A short spanning tree and further edges of a triangulation."""
    pairs, cost = triangulation(rng, n := min(n, 20_000))
    tree = sparse.csgraph.minimum_spanning_tree(sparse.coo_array((cost, pairs.T), (n, n)))
    order = np.argsort(cost * rng.lognormal(0, rng.uniform(0, 3), len(cost)))
    further = pairs[order[: round(n * log_uniform(rng, 0.25, 3))]]
    edges = ng.Graph.from_edges(np.vstack([np.column_stack(tree.nonzero()), further])).simple.edges
    return subdivided(rng, edges, n), {"nearness": 1, "saturation": ARGUABLE}


def lattice(rng, n, k):
    """A square or cubic grid, whole or with gaps, and perhaps some diagonals."""
    dimension = rng.choice([2, 2, 2, 3])
    shape = np.maximum(3, n ** (1 / dimension) * rng.uniform(0.6, 1.5, dimension)).astype(int)
    node, wraps = np.arange(shape.prod()).reshape(shape), rng.random() < 0.2
    steps = [(axis,) for axis in range(dimension)] + [(0, 1)]
    kept = [rng.choice([1, rng.uniform(0.6, 1)])] * dimension
    kept.append(rng.choice([0, 0, 1, rng.uniform(0, 0.2)]))
    edges = []
    for axes, share in zip(steps, kept, strict=True):
        inside = rng.random(shape) < share
        for axis in () if wraps else axes:
            inside &= np.indices(shape)[axis] > 0
        edges.append(np.column_stack([node[inside], np.roll(node, 1, axes)[inside]]))
    return subdivided(rng, np.vstack(edges), node.size), {"nearness": 1, "saturation": ARGUABLE}


def hyperbolic(rng, n, k):
    beta, heat = rng.uniform(0.4, 0.95), rng.choice([0, rng.uniform(0, 0.6)])
    spec = f"hyperbolic:n={min(n, 20_000)},m={max(2, round(k / 2))},beta={beta},temperature={heat}"
    return ours(rng, spec), {"nearness": 1, "preference": ARGUABLE, "fitness": ARGUABLE}


def weighted_geometric(rng, n, k):
    """Link the pairs with the least distance for their weights, on a ring or in a square."""
    n, dimension = min(n, 900), rng.choice([1, 2])
    at, w, (u, v) = rng.random((n, dimension)), weights(rng, n), np.triu_indices(n, 1)
    gap = np.abs(at[u] - at[v])
    cost = np.minimum(gap, 1 - gap).max(axis=1) ** dimension / (w[u] * w[v])
    cost *= rng.random(len(cost)) ** rng.choice([0, rng.uniform(0, 0.6)])
    count = round(n * min(max(k, 5), n / 5) / 2)
    chosen = np.argpartition(cost, count)[:count]
    return np.column_stack([u[chosen], v[chosen]]), {"nearness": 1, "fitness": 1}


def blocks(rng, n, k):
    """Planted groups of equal or very unequal size, with Poisson or heavy-tailed degrees."""
    k = min(max(k, 4), n / 4)
    count = max(2, round(log_uniform(rng, 1.6, max(2, n / (1.2 * k + 4)))))
    group = np.sort(stubs(rng, rng.lognormal(0, rng.choice([0, rng.uniform(0, 0.9)]), count), n))
    uneven = rng.random() < 0.55
    w = weights(rng, n) if uneven else np.ones(n)
    ends = (
        stubs(rng, w, 2 * round(n * k / 2))
        if uneven
        else rng.integers(n, size=2 * round(n * k / 2))
    )
    leaves = rng.random(len(ends)) < log_uniform(rng, 0.03, 0.5)
    order = np.argsort(np.where(leaves, -1, group[ends]), kind="stable")
    return ends[order].reshape(-1, 2), {"groups": 1, "fitness": int(uneven)}


def related_blocks(rng, n, k):
    """Planted groups whose outside links go mostly to related groups, as among school classes."""
    k = min(max(k, 5), n / 5)
    count = min(300, round(log_uniform(rng, 3, max(4, n / (0.9 * k + 2)))))
    group = np.sort(stubs(rng, rng.lognormal(0, rng.uniform(0, 0.6), count), n))
    kind = rng.integers(3)
    w = [np.ones(n), rng.gamma(rng.uniform(3, 20), size=n), weights(rng, n)][kind]
    ends = stubs(rng, w, 2 * round(n * k / 2))
    at = rng.random((count, rng.integers(1, 3)))
    gap = np.linalg.norm(at[:, None] - at, axis=2) + np.diag(np.full(count, np.inf))
    liking = np.cumsum((1 + gap.argsort(axis=1).argsort(axis=1)) ** -rng.uniform(0.3, 2), axis=1)
    liking = liking / liking[:, -1:] + np.arange(count)[:, None]
    own = group[ends]
    other = (np.searchsorted(liking.ravel(), own + rng.random(len(ends))) - own * count) % count
    other = np.where(rng.random(len(ends)) < rng.uniform(0.08, 0.45), other, own)
    meeting = np.minimum(own, other) * count + np.maximum(own, other)
    # Ends that seek the same pair of groups are matched first to last, so most of them cross.
    order = np.lexsort((own, meeting))
    ends, meeting = ends[order], meeting[order]
    mate = np.searchsorted(meeting, meeting) + np.searchsorted(meeting, meeting, "right") - 1
    edges = np.column_stack([ends, ends[mate - np.arange(len(ends))]])
    if n / count < 16 and kind == 0:  # A league: everyone meets nearly all of their own group.
        inside = sparse.triu(sparse.block_diag([np.ones((c, c)) for c in np.bincount(group) if c]))
        inside = np.column_stack(inside.nonzero())[rng.random(inside.nnz) < rng.uniform(0.7, 1)]
        edges = np.vstack([inside, edges[group[edges[:, 0]] != group[edges[:, 1]]]])
    found = {"nearness": ARGUABLE, "saturation": ARGUABLE, "fitness": [0, ARGUABLE, 1][kind]}
    return edges, {"groups": 1, **found}


def dense_blocks(rng, n, k):
    size = max(5, min(round(k * rng.uniform(0.9, 2.5)), n // 2))
    n, inside = max(2, n // size) * size, min(1, max(k, 4) / size)
    outside = inside * size * log_uniform(rng, 0.03, 0.8) / n
    edges = ours(rng, f"sbm:n={n},blocks={n // size},p_in={inside},p_out={outside}")
    tight = ARGUABLE if inside > 0.7 else 0
    return edges, {"groups": 1, "teams": tight, "saturation": tight}


def memberships(rng, n, events, size):
    """Draw who takes part in which event, and name the causes that were mixed in."""
    sizes = rng.choice(
        [
            np.full(events, round(size)),
            rng.poisson(size, events),
            1 + rng.geometric(1 / max(size - 1, 1.01), events),
            np.ceil(size * weights(rng, events)).clip(max=min(n / 3, 12 * size)).astype(int),
        ]
    )
    event, uneven = np.repeat(np.arange(events), sizes), rng.random() < 0.7
    w = weights(rng, n) if uneven else np.ones(n)
    member = np.searchsorted(np.cumsum(w) / w.sum(), at := rng.random(len(event))).clip(max=n - 1)
    found = {"fitness": ARGUABLE if uneven else 0}
    if rng.random() < 0.45:  # Events draw most of their members from one circle of people.
        circles = round(log_uniform(rng, 2, max(2, n / (2 * size))))
        loyal = rng.random(len(event)) < rng.uniform(0.6, 0.98)
        at = np.where(loyal, (rng.integers(circles, size=events)[event] + at) / circles, at)
        member = np.searchsorted(np.cumsum(w) / w.sum(), at).clip(max=n - 1)
        found["groups"] = ARGUABLE
    return member, event, found


def projection(rng, n, k):
    n = min(n, 20_000)
    size = log_uniform(rng, 2.8, 3 + min(k, n / 6))
    events = max(8, round(n * max(k, 3) / size / (size - 1) * rng.uniform(0.5, 1.3)))
    member, event, found = memberships(rng, n, events, size)
    table = sparse.csr_array((np.ones(len(event)), (member, event)))
    return np.column_stack(sparse.triu(table @ table.T, 1).nonzero()), {"teams": 1, **found}


def two_mode(rng, n, k):
    events = max(5, round(n * rng.uniform(0.1, 0.6)))
    size = min(max(n * k / 2 / events, 2), (n - events) / 2)
    member, event, found = memberships(rng, max(n - events, 8), events, size)
    causes = {**found, "sides": 1, "fitness": ARGUABLE, "saturation": ARGUABLE}
    return np.column_stack([member, n + event]), causes


def with_leaves(rng, edges):
    """Hang a new node from some of the nodes."""
    hosts = rng.permutation(nodes := np.unique(edges))[: round(len(nodes) * rng.uniform(0.05, 0.8))]
    leaves = np.column_stack([hosts, nodes[-1] + 1 + np.arange(len(hosts))])
    return np.vstack([edges, leaves]), ("fitness", "saturation")


def with_triangles(rng, edges):
    """Close some of the paths of two edges."""
    indptr, indices = ng.Graph.from_edges(edges).adjacency
    count = round(len(edges) * rng.uniform(0.05, 0.5))
    start = indices[rng.integers(len(indices), size=count)]
    middle = indices[rng.integers(indptr[start], indptr[start + 1])]
    end = indices[rng.integers(indptr[middle], indptr[middle + 1])]
    closed = np.vstack([edges, np.column_stack([start, end])])
    return closed, ("closure", "sides", "saturation", "fitness")


def surveyed(rng, edges):
    """Keep only the links of those nodes that a survey happened to ask."""
    asked = rng.random(edges.max() + 1) < rng.uniform(0.15, 0.6)
    asked[edges[0]] = True
    return edges[asked[edges].any(axis=1)], ("fitness", "saturation")


# Data are rarely as clean as a generator's. Each blemish makes some causes arguable.
BLEMISHES = {with_leaves: 0.07, with_triangles: 0.1, surveyed: 0.06}
SHARES = {
    **dict.fromkeys([regular, uniform_growth, fit_attachment, nearest_neighbours], 1),
    **dict.fromkeys([duplication, ring, lattice, hyperbolic, weighted_geometric, dense_blocks], 2),
    lines: 2,
    **dict.fromkeys([triads, given_weights, geometric, planar, two_mode], 3),
    **dict.fromkeys([random_graph, attachment, blocks, related_blocks, projection], 5),
}


def draw_outsider(rng):
    shares = np.array(list(SHARES.values()))
    make = list(SHARES)[rng.choice(len(shares), p=shares / shares.sum())]
    n, edges = draw_size(rng)
    edges, found = make(rng, n, min(2 * edges / n, n / 3))
    for blemish, chance in BLEMISHES.items():
        if rng.random() < chance and len(edges) > 20:
            edges, arguable = blemish(rng, edges)
            found |= dict.fromkeys(arguable, ARGUABLE) | {
                name: 1 for name in ("fitness", "closure") if found.get(name) == 1
            }
    return ng.Graph.from_edges(edges), [found.get(name, 0) for name in INGREDIENTS], None
