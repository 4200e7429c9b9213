"""How often each scale-free verdict is given on known truths, and how often its interval covers.

Prints the tables of docs/scale-free.md, and exits with 1 if an aim is missed.
"""

import argparse
import pickle
import random
import zlib
from collections import Counter
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
from scipy import stats

import netogeny as ng

SIZES = (300, 10**3, 10**4, 10**5)
MOST_WRONG = 0.05
LEAST_FOUND = {10**4: 0.7, 10**5: 0.9}


def grown(**parameters):
    return lambda n, rng: ng.degrees(ng.BarabasiAlbert(n, **parameters).sample(rng=rng))


def reals(law):
    return lambda n, rng: law.rvs(n, random_state=rng)


def rounded_up(law, plus=0):
    return lambda n, rng: np.ceil(law.rvs(n, random_state=rng)) + plus


def mixed_poisson(law, plus=0):
    return lambda n, rng: rng.poisson(law.rvs(n, random_state=rng)) + plus


def geometric_mix(means, shares):
    return lambda n, rng: rng.geometric(1 / rng.choice(means, n, p=shares))


def absolute_t(freedom):
    return lambda n, rng: abs(rng.standard_t(freedom, n))


def geometric_and_pareto(n, rng):
    pareto = np.ceil(5 * (1 + rng.pareto(1.5, n)))
    return np.where(rng.random(n) < 0.8, rng.geometric(0.25, n), pareto)


def cut_off(alpha, scale):
    k = np.arange(1, 50 * scale)
    weights = k**-alpha * np.exp(-k / scale)
    return lambda n, rng: np.repeat(k, rng.multinomial(n, weights / weights.sum()))


def from_igraph(generate):
    def draw(n, rng):
        random.seed(int(rng.integers(2**32)))  # igraph draws from Python's generator.
        return np.array(generate(n).degree())

    return draw


def holme_kim(n, rng):
    graph = nx.powerlaw_cluster_graph(n, 3, 0.5, seed=int(rng.integers(2**32)))
    return np.array([k for _, k in graph.degree])


def lognormal(mu, sigma):
    return stats.lognorm(sigma, scale=np.exp(mu))


# Each family has its sampler and its true exponent, or None if it is no power law.
TUNED_ON = {
    **{f"BA m={m}": (grown(m=m), 3) for m in (1, 2, 5, 20)},
    "BA m=3, offset -2": (grown(m=3, offset=-2), 7 / 3),
    "BA m=1, offset 1": (grown(m=1, offset=1), 4),
    "BA m=5, offset 5": (grown(m=5, offset=5), 4),
    **{f"zeta {a}": (reals(stats.zipf(a)), a) for a in (1.5, 2, 2.5, 3, 3.5)},
    "Pareto 1.5, reals": (reals(stats.pareto(1.5)), 2.5),
    "Burr(0.75, 2), reals": (reals(stats.burr12(0.75, 2)), 2.5),
    "Burr(0.75, 2) × 10": (rounded_up(stats.burr12(0.75, 2, scale=10)), 2.5),
    "Poisson-Pareto 1.5": (mixed_poisson(stats.pareto(1.5, scale=3)), 2.5),
    "inverse gamma 2 × 20": (rounded_up(stats.invgamma(2, scale=20)), 3),
    "igraph static model 2.5, with its size correction": (
        from_igraph(lambda n: igraph.Graph.Static_Power_Law(n, 3 * n, 2.5)),
        2.5,
    ),
    "Yule-Simon 1.5": (reals(stats.yulesimon(1.5)), 2.5),
    "Student's t 2, absolute, reals": (absolute_t(2), 3),
    "Student's t 3, absolute, reals": (absolute_t(3), 4),
    "geometric, and a fifth Pareto 1.5 × 5": (geometric_and_pareto, 2.5),
    "Poisson 8": (reals(stats.poisson(8)), None),
    "geometric, mean 5": (reals(stats.geom(0.2)), None),
    "three geometrics, means 2, 8, 40": (geometric_mix([2, 8, 40], [0.8, 0.17, 0.03]), None),
    "two geometrics, means 3 and 20": (geometric_mix([3, 20], [0.9, 0.1]), None),
    **{f"lognormal(1, {s})": (rounded_up(lognormal(1, s)), None) for s in (1, 1.5, 3)},
    "lognormal(0, 1)": (rounded_up(lognormal(0, 1)), None),
    "Poisson-lognormal(0, 1.5) + 3": (mixed_poisson(lognormal(0, 1.5), 3), None),
    "Poisson-lognormal(-1, 1.5) + 1": (mixed_poisson(lognormal(-1, 1.5), 1), None),
    "Poisson-lognormal(-2, 2) + 1": (mixed_poisson(lognormal(-2, 2), 1), None),
    "Weibull 0.3": (rounded_up(stats.weibull_min(0.3)), None),
    "k^-2 exp(-k/100)": (cut_off(2.0, 100), None),
    "k^-2.5 exp(-k/100)": (cut_off(2.5, 100), None),
    "k^-2.5 exp(-k/300)": (cut_off(2.5, 300), None),
    **{
        f"attachment power {power}, m={m}": (grown(m=m, power=power), None)
        for power, m in ((0.5, 2), (0.8, 1), (0.8, 5), (1.2, 2), (1.3, 2))
    },
}
HELD_OUT = {
    "igraph Barabási m=3": (from_igraph(lambda n: igraph.Graph.Barabasi(n, 3)), 10 / 3),
    "NetworkX Holme-Kim m=3": (holme_kim, 3),
    "igraph static model 2.5, without it": (
        from_igraph(
            lambda n: igraph.Graph.Static_Power_Law(n, 3 * n, 2.5, finite_size_correction=False)
        ),
        2.5,
    ),
    "Lomax 2 × 10": (rounded_up(stats.lomax(2, scale=10)), 3),
    "Fréchet 1.5, reals": (reals(stats.invweibull(1.5)), 2.5),
    "log-logistic 2 × 5": (rounded_up(stats.fisk(2, scale=5)), 3),
    "beta prime(5, 1.5), reals": (reals(stats.betaprime(5, 1.5)), 2.5),
    "Dagum(2, 0.5) × 20": (rounded_up(stats.burr(2, 0.5, scale=20)), 3),
    "half-Cauchy × 3": (rounded_up(stats.halfcauchy(scale=3)), 2),
    "Poisson-Lomax 1.8 × 4, + 1": (mixed_poisson(stats.lomax(1.8, scale=4), 1), 2.8),
    "Poisson-lognormal(-0.8, 1.8) + 2": (mixed_poisson(lognormal(-0.8, 1.8), 2), None),
    "k^-2.2 exp(-k/200)": (cut_off(2.2, 200), None),
    "three geometrics, means 1.5, 6, 25": (geometric_mix([1.5, 6, 25], [0.7, 0.25, 0.05]), None),
    "negative binomial 0.3, mean 10": (reals(stats.nbinom(0.3, 0.03)), None),
    "Poisson-Weibull 0.5 + 2": (mixed_poisson(stats.weibull_min(0.5, scale=2), 2), None),
    "lognormal(0, 2) + 5, reals": (reals(stats.lognorm(2, loc=5)), None),
    "inverse Gaussian 5 × 3": (rounded_up(stats.invgauss(5, scale=3)), None),
    "log-series 0.99": (reals(stats.logser(0.99)), None),
    "generalised gamma(2, 0.3)": (rounded_up(stats.gengamma(2, 0.3, scale=0.2)), None),
    "igraph attachment power 0.7, m=3": (
        from_igraph(lambda n: igraph.Graph.Barabasi(n, 3, power=0.7, outpref=True)),
        None,
    ),
    "igraph geometric graph": (from_igraph(lambda n: igraph.Graph.GRG(n, 1.8 / n**0.5)), None),
}
FAMILIES = TUNED_ON | HELD_OUT


def histograms(name, n, runs, seed, cache):
    """Samples as values and counts. Those of counts are kept in the folder `cache`, if any."""
    key = zlib.crc32(name.encode())
    path = cache and Path(cache, f"{key}-{n}-{runs}-{seed}.pickle")
    if path and path.exists():
        return pickle.loads(path.read_bytes())
    streams = np.random.default_rng([seed, key, n]).spawn(runs)
    drawn = [np.unique(FAMILIES[name][0](n, rng), return_counts=True) for rng in streams]
    if path and "reals" not in name:
        path.write_bytes(pickle.dumps(drawn))
    return drawn


def cell(results, exponent, n):
    """The per cent of right and of wrong verdicts, and whether they miss an aim."""
    seen = Counter(result.verdict for result in results)
    yes, no = seen["scale-free"], seen["heavy-tailed"] + seen["light-tailed"]
    right, wrong = np.divide((yes, no) if exponent else (no, yes), len(results))
    missed = wrong > MOST_WRONG or bool(exponent and right < LEAST_FOUND.get(n, 0))
    text = f"{100 * right:.0f} / {100 * wrong:.0f}"
    return f"**{text}**" if missed else text, missed


def table(families, runs, seed, cache):
    headings = ["truth", "exponent", *(f"n = {n:,}" for n in SIZES), "covered"]
    print("| " + " | ".join(headings) + " |\n|" + " --- |" * len(headings))
    for name, (_, exponent) in families.items():
        cells, covered = [], []
        for n in SIZES:
            count = runs if n < 10**5 else runs // 10 if "NetworkX" in name else 2 * runs // 5
            drawn = histograms(name, n, count, seed, cache)
            results = [ng.scale_free(values, counts=counts) for values, counts in drawn]
            text, missed = cell(results, exponent, n)
            cells.append(text)
            intervals = [r.alpha_interval for r in results if r.verdict == "scale-free"]
            covered += [low <= exponent <= high for low, high in intervals if exponent]
            yield missed
        cells.append(f"{100 * np.mean(covered):.0f}" if covered else "")
        truth = f"{exponent:.3g}" if exponent else "none"
        print(f"| {name} | {truth} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    groups = {"tuned-on": TUNED_ON, "held-out": HELD_OUT}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", choices=groups, help="print this table only")
    parser.add_argument("--runs", type=int, default=100, help="two fifths as many at 100,000")
    parser.add_argument("--seed", type=int, default=2009)
    parser.add_argument("--cache", help="a folder in which to keep the samples")
    options = parser.parse_args()
    misses = 0
    for title in [options.families] if options.families else groups:
        print(f"\n{title}\n")
        misses += sum(table(groups[title], options.runs, options.seed, options.cache))
    raise SystemExit(f"{misses} aims missed (in bold)" if misses else 0)
