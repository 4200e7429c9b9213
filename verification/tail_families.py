"""Samplers of laws whose tails are known, for calibrate_tails.py.

Laws of reals are rounded up unless their names say otherwise.
"""

import random

import igraph
import networkx as nx
import numpy as np
from scipy import stats

import netogeny as ng


def grown(**parameters):
    return lambda n, rng: ng.degrees(ng.BarabasiAlbert(n, **parameters).sample(rng=rng))


def reals(law):
    return lambda n, rng: law.rvs(n, random_state=rng)


def rounded_up(law, plus=0):
    return lambda n, rng: np.ceil(law.rvs(n, random_state=rng)) + plus


def rounded_down(law):
    return lambda n, rng: np.floor(law.rvs(n, random_state=rng))


def thinned(law, kept):
    return lambda n, rng: rng.binomial(law.rvs(n, random_state=rng), kept)


def mixed_poisson(law, plus=0):
    return lambda n, rng: rng.poisson(law.rvs(n, random_state=rng)) + plus


def geometric_mix(means, shares):
    return lambda n, rng: rng.geometric(1 / rng.choice(means, n, p=shares))


def absolute_t(freedom):
    return lambda n, rng: abs(rng.standard_t(freedom, n))


def geometric_and_pareto(n, rng):
    pareto = np.ceil(5 * (1 + rng.pareto(1.5, n)))
    return np.where(rng.random(n) < 0.8, rng.geometric(0.25, n), pareto)


def cut_off(alpha, scale, shift=0, least=1):
    k = np.arange(least, 50 * scale)
    weights = (k + shift) ** -alpha * np.exp(-k / scale)
    return lambda n, rng: np.repeat(k, rng.multinomial(n, weights / weights.sum()))


def drawn_from(spec, degrees="degrees"):
    return lambda n, rng: getattr(ng.parse_model(spec.format(n=n)).sample(rng=rng), degrees)


def from_networkx(generate):
    return lambda n, rng: [k for _, k in generate(n, int(rng.integers(2**32))).degree]


def from_igraph(generate, mode="all"):
    def draw(n, rng):
        random.seed(int(rng.integers(2**32)))  # igraph draws from Python's generator.
        return np.array(generate(n).degree(mode=mode))

    return draw


def lognormal(mu, sigma):
    return stats.lognorm(sigma, scale=np.exp(mu))


def lognormals(*settings):
    return {f"lognormal{each}": (rounded_up(lognormal(*each)), None) for each in settings}


def poisson_lognormals(*settings):
    return {
        f"Poisson-lognormal({mu}, {sigma})" + f" + {plus}" * bool(plus): (
            mixed_poisson(lognormal(mu, sigma), plus),
            None,
        )
        for mu, sigma, plus in settings
    }


def cutoffs(*settings):
    return {f"k^-{a:g} exp(-k/{scale})": (cut_off(a, scale), None) for a, scale in settings}


def attachments(*settings):
    return {f"attachment power {p}, m={m}": (grown(m=m, power=p), None) for p, m in settings}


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
    **lognormals((1, 1), (1, 1.5), (1, 3), (0, 1)),
    **poisson_lognormals((0, 1.5, 3), (-1, 1.5, 1), (-2, 2, 1), (-0.8, 1.8, 2)),
    "Weibull 0.3": (rounded_up(stats.weibull_min(0.3)), None),
    **cutoffs((2.0, 100), (2.5, 100), (2.5, 300), (2.2, 200)),
    **attachments((0.5, 2), (0.8, 1), (0.8, 5), (1.2, 2), (1.3, 2)),
    "igraph Barabási m=3": (from_igraph(lambda n: igraph.Graph.Barabasi(n, 3)), 10 / 3),
    "NetworkX Holme-Kim m=3": (
        from_networkx(lambda n, seed: nx.powerlaw_cluster_graph(n, 3, 0.5, seed)),
        3,
    ),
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
    **{f"BA m={m}": (grown(m=m), 3) for m in (3, 10)},
    "BA m=10, offset 10": (grown(m=10, offset=10), 4),
    "beta-geometric(1.8, 3)": (lambda n, rng: rng.geometric(rng.beta(1.8, 3, n)), 2.8),
    "Poisson-Pareto 2, + 1": (mixed_poisson(stats.pareto(2), 1), 3),
    "Poisson-Pareto 1.2 × 2": (mixed_poisson(stats.pareto(1.2, scale=2)), 2.2),
    "Poisson-Pareto 2 × 6": (mixed_poisson(stats.pareto(2, scale=6)), 3),
    "Burr(0.5, 4), reals": (reals(stats.burr12(0.5, 4)), 3),
    "Burr(3, 0.7), reals": (reals(stats.burr12(3, 0.7)), 3.1),
    "Pareto 2 × 5, rounded down": (rounded_down(stats.pareto(2, scale=5)), 3),
    "Pareto 1.5": (rounded_up(stats.pareto(1.5)), 2.5),
    "Pareto 1.5 × lognormal(0, 0.7), reals": (
        lambda n, rng: rng.lognormal(0, 0.7, n) * (1 + rng.pareto(1.5, n)),
        2.5,
    ),
    "F(4, 4), reals": (reals(stats.f(4, 4)), 3),
    "Lévy, reals": (reals(stats.levy()), 1.5),
    "Lomax 3 × 10": (rounded_up(stats.lomax(3, scale=10)), 4),
    **poisson_lognormals((1, 1, 0), (0, 2, 0), (0, 1.2, 1), (-1, 2, 0)),
    **lognormals((0, 1.5), (-1, 2), (-2, 2), (2, 0.7)),
    "lognormal(0, 2), rounded down": (rounded_down(lognormal(0, 2)), None),
    "lognormal(0, 1), reals": (reals(lognormal(0, 1)), None),
    "Weibull 0.5 × 2": (rounded_up(stats.weibull_min(0.5, scale=2)), None),
    "Weibull 0.3 × 0.1": (rounded_up(stats.weibull_min(0.3, scale=0.1)), None),
    **cutoffs((1.5, 1000), (2.0, 500), (3.0, 30)),
    "(k + 3)^-2.5 exp(-k/200)": (cut_off(2.5, 200, shift=3), None),
    "four geometrics, means 2, 6, 20, 60": (
        geometric_mix([2, 6, 20, 60], [0.7, 0.22, 0.065, 0.015]),
        None,
    ),
    "two geometrics, means 2 and 12": (geometric_mix([2, 12], [0.8, 0.2]), None),
    "two geometrics, means 1.5 and 5": (geometric_mix([1.5, 5], [0.9, 0.1]), None),
    **attachments((0.8, 2), (0.9, 3), (1.3, 5), (1.5, 1)),
}
HELD_OUT = {
    "igraph Barabási m=2, in-degree": (
        from_igraph(lambda n: igraph.Graph.Barabasi(n, 2, directed=True), "in"),
        2.5,
    ),
    "igraph Barabási m=7, with out-links": (
        from_igraph(lambda n: igraph.Graph.Barabasi(n, 7, outpref=True)),
        3 + 1 / 7,
    ),
    "igraph static fitness, Pareto 1.3": (
        from_igraph(
            lambda n: igraph.Graph.Static_Fitness(
                2 * n, [random.paretovariate(1.3) for _ in range(n)]
            )
        ),
        2.3,
    ),
    "NetworkX Barabási-Albert m=4": (
        from_networkx(lambda n, seed: nx.barabasi_albert_graph(n, 4, seed)),
        3,
    ),
    "NetworkX Barabási-Albert, m=1 or 6": (
        from_networkx(lambda n, seed: nx.dual_barabasi_albert_graph(n, 1, 6, 0.5, seed)),
        3,
    ),
    "NetworkX redirection 0.6": (
        from_networkx(lambda n, seed: nx.gnr_graph(n, 0.6, seed=seed)),
        1 + 1 / 0.6,
    ),
    "hyperbolic, exponent 2.5": (drawn_from("hyperbolic:n={n},m=3,beta=0.6667"), 2.5),
    "zeta 1.8": (reals(stats.zipf(1.8)), 1.8),
    "zeta 2.7": (reals(stats.zipf(2.7)), 2.7),
    "zeta 2.2, half of each count kept": (thinned(stats.zipf(2.2), 0.5), 2.2),
    "zeta 2.3 + Poisson 2": (lambda n, rng: rng.zipf(2.3, n) + rng.poisson(2, n), 2.3),
    "zeta 2.4 + 4": (reals(stats.zipf(2.4, loc=4)), 2.4),
    "Yule-Simon 1.1": (reals(stats.yulesimon(1.1)), 2.1),
    "beta negative binomial(3, 1.6, 2)": (reals(stats.betanbinom(3, 1.6, 2)), 2.6),
    "Pareto 1.2 × 3, rounded to nearest": (
        lambda n, rng: np.round(3 * (1 + rng.pareto(1.2, n))),
        2.2,
    ),
    "Pareto 2.5, reals": (reals(stats.pareto(2.5)), 3.5),
    "Lomax 1.2, reals": (reals(stats.lomax(1.2)), 2.2),
    "Fréchet 2 × 8": (rounded_up(stats.invweibull(2, scale=8)), 3),
    "Poisson-inverse gamma 1.5 × 6": (mixed_poisson(stats.invgamma(1.5, scale=6)), 2.5),
    "Poisson-log-logistic 1.7 × 4": (mixed_poisson(stats.fisk(1.7, scale=4)), 2.7),
    "log-Laplace 1.6, reals": (reals(stats.loglaplace(1.6)), 2.6),
    "Mielke(3, 1.4), reals": (reals(stats.mielke(3, 1.4)), 2.4),
    "Student's t 1.5, absolute, reals": (absolute_t(1.5), 2.5),
    "sum of three Paretos 1.4, reals": (lambda n, rng: rng.pareto(1.4, (3, n)).sum(0), 2.4),
    "exponential over uniform, reals": (lambda n, rng: rng.exponential(1, n) / rng.random(n), 2),
    "lognormal(1, 0.5), and a third Pareto 1.5 × 3, reals": (
        lambda n, rng: np.where(
            rng.random(n) < 1 / 3, 3 * (1 + rng.pareto(1.5, n)), rng.lognormal(1, 0.5, n)
        ),
        2.5,
    ),
    **poisson_lognormals((0.5, 1.2, 2), (1, 1.4, 5), (-0.5, 1.6, 1), (0, 1.8, 1)),
    **lognormals((0.5, 1.2), (-1, 2.5)),
    "lognormal(3, 2.5), reals": (reals(lognormal(3, 2.5)), None),
    "lognormal(0.5, 1.4) + 3": (rounded_up(lognormal(0.5, 1.4), 3), None),
    "two lognormals, medians 2 and 12": (
        lambda n, rng: np.ceil(rng.choice([2, 12], n, p=[0.85, 0.15]) * rng.lognormal(0, 0.9, n)),
        None,
    ),
    "Weibull 0.2, reals": (reals(stats.weibull_min(0.2)), None),
    "Weibull 0.4 + 3": (rounded_up(stats.weibull_min(0.4), 3), None),
    "exponentiated Weibull(4, 0.35)": (rounded_up(stats.exponweib(4, 0.35, scale=0.5)), None),
    "Birnbaum-Saunders 2 × 3": (rounded_up(stats.fatiguelife(2, scale=3)), None),
    "Poisson-inverse Gaussian 8, + 1": (mixed_poisson(stats.invgauss(8, scale=0.5), 1), None),
    "product of three exponentials × 5": (
        lambda n, rng: np.ceil(5 * rng.exponential(1, (3, n)).prod(0)),
        None,
    ),
    "three geometrics, means 1.2, 4, 15": (geometric_mix([1.2, 4, 15], [0.8, 0.17, 0.03]), None),
    "three geometrics, means 3, 10, 100": (geometric_mix([3, 10, 100], [0.6, 0.37, 0.03]), None),
    "five geometrics, means 1.5 to 120": (
        geometric_mix([1.5, 4.5, 13, 40, 120], [0.67, 0.22, 0.075, 0.026, 0.009]),
        None,
    ),
    **cutoffs((1.8, 300), (2.3, 150)),
    "k^-2.5 exp(-k/200), from 3": (cut_off(2.5, 200, least=3), None),
    "igraph attachment power 0.75, m=2": (
        from_igraph(lambda n: igraph.Graph.Barabasi(n, 2, power=0.75, outpref=True)),
        None,
    ),
    "igraph attachment power 1.4, m=3": (
        from_igraph(lambda n: igraph.Graph.Barabasi(n, 3, power=1.4, outpref=True)),
        None,
    ),
    "igraph attachment to recent links": (
        from_igraph(lambda n: igraph.Graph.Recent_Degree(n, 3, 100)),
        None,
    ),
    "igraph growing random graph": (from_igraph(lambda n: igraph.Graph.Growing_Random(n, 2)), None),
    "igraph Watts-Strogatz": (
        from_igraph(lambda n: igraph.Graph.Watts_Strogatz(1, n, 3, 0.3)),
        None,
    ),
}
