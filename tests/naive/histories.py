"""Histories grown by a known rule, with every weight worked out afresh for every link."""

import numpy as np

FITNESS_LAWS = {
    "lognormal": lambda rng, n: rng.normal(size=n),
    "uniform": lambda rng, n: np.log(rng.random(n)),
    "exponential": lambda rng, n: np.log(rng.exponential(size=n)) / (np.pi / 6**0.5),
    "pareto": lambda rng, n: rng.exponential(size=n),
    "two-point": lambda rng, n: 2.0 * rng.integers(2, size=n),
}


def grow(
    rng,
    n=1000,
    m=3,
    *,
    power=0.0,
    offset=0.0,
    ageing=0.0,
    lifetime=np.inf,
    fitness=0.0,
    law="lognormal",
    closure=0.0,
    follow=0.0,
    recency=0.0,
    reciprocity=0.0,
    nearness=0.0,
    groups=0.0,
    old=0.0,
    burst=1,
    directed=False,
    later_power=None,
    old_power=None,
):
    """Give the edges, their times and the nodes' attributes.

    Node t arrives at time t and makes `m` links. Then, with chance `old`, a random older node makes
    `burst` links. A candidate's weight is the product of (k + offset)^power, age^-ageing,
    exp(-age / lifetime), a fitness whose logarithm has the standard deviation `fitness`,
    exp(closure) with a shared neighbour, (1 + links in the last n / 100 steps)^recency,
    exp(reciprocity) if it links to the chooser, distance^-nearness, and exp(groups) within a group.
    With chance `follow`, a link instead follows a random path of two edges.
    """
    quality = np.exp(fitness * FITNESS_LAWS[law](rng, n))
    x, y, group = rng.random(n), rng.random(n), rng.integers(4, size=n)
    links, near = np.zeros((2, n, n), bool)
    degree, recent, edges, times, counts = np.zeros(n), np.zeros(n), [], [], []

    def link(u, v, t):
        links[u, v] = near[u, v] = near[v, u] = True
        links[v, u] |= not directed
        edges.append((u, v))
        times.append(t)

    for u in range(m + 1):
        for v in range(u):
            link(u, v, m)
    settled = forgotten = 0
    for t in range(m + 1, n):
        for (u, v), when in zip(edges[settled:], times[settled:], strict=True):
            degree[v] += 1
            degree[u] += not directed
            counts.append([w for w in (u, v) if max(w, m) < when])
            recent[counts[-1]] += 1
        settled = len(edges)
        while forgotten < settled and times[forgotten] < t - n / 100:
            recent[counts[forgotten]] -= 1
            forgotten += 1
        age = t - np.maximum(np.arange(t), m)
        base = quality[:t] * age ** -float(ageing) * np.exp(-age / lifetime)
        base *= (1 + recent[:t]) ** recency
        for u in [t] * m + [rng.integers(t)] * burst * (rng.random() < old):
            exponent = later_power if later_power is not None and t > n / 2 else power
            exponent = old_power if old_power is not None and u < t else exponent
            weight = base * (degree[:t] + offset) ** exponent
            allowed = ~links[u, :t] & (np.arange(t) != u)
            if closure or follow:
                shared = near[near[u], :t].sum(axis=0) * allowed
                weight = weight * np.exp(closure * (shared > 0))
            if reciprocity:
                weight = weight * np.exp(reciprocity * links[:t, u])
            if nearness or groups:
                weight = weight * np.exp(groups * (group[:t] == group[u]))
                weight *= (np.hypot(x[:t] - x[u], y[:t] - y[u]) + 1e-9) ** -nearness
            if follow and shared.any() and rng.random() < follow:
                weight = shared
            if (total := np.cumsum(weight * allowed))[-1] > 0:
                link(u, int(total.searchsorted(rng.random() * total[-1], "right")), t)
    return np.array(edges), np.array(times), {"x": x, "y": y, "group": group}
