"""Power-law fits against igraph (plfit) and powerlaw; laws and two-sample tests against SciPy."""

import math
import warnings
from functools import partial

import igraph
import numpy as np
import powerlaw
from race import Entry, Race, everywhere, job
from scipy import stats

import netogeny as ng
from netogeny.nulls.two_sample import compare_samples

RESAMPLES = 1000
SAMPLES = {
    "zeta counts": lambda n: ng.PowerLaw(2.5).sample(n, rng=1),
    "BA degrees": lambda n: ng.BarabasiAlbert(n, 5).sample(rng=1).degrees,
    "word-like counts": lambda n: ng.PowerLaw(1.8).sample(n, rng=1),
    "distinct reals": lambda n: ng.PowerLaw(2.5, discrete=False).sample(n, rng=1),
    "lognormal reals": lambda n: np.random.default_rng(1).lognormal(0, 2, n),
}


def bootstrap(shape, n, theirs):
    """Our time includes as many resamples again, for intervals that igraph does not give."""
    values = SAMPLES[shape](n)
    listed, method = values.tolist(), "discrete" if values.dtype.kind == "i" else "continuous"
    precision = math.sqrt(0.25 / (theirs + 0.5))  # plfit draws 0.25/precision^2 samples.

    def agree(ours, peer):
        """igraph's search for xmin skips values, so it may settle for a worse one."""
        at_theirs = ng.fit_tail(values, xmin=peer.xmin, resamples=0)
        near = abs(ours.p_value - peer.p) < 4 * precision or ours.xmin != peer.xmin
        if method == "continuous" and n <= 100:  # Its distance, on one side of each step, moves p.
            near = 0 <= at_theirs.ks - peer.D <= 1.001 / at_theirs.n_tail
        return abs(at_theirs.alpha - peer.alpha) < 1e-3 and ours.ks <= at_theirs.ks + 1e-12 and near

    # With the fit itself, a share of the resamples is this share of the job.
    peer = Entry(
        partial(igraph.power_law_fit, listed, method=method, p_precision=precision),
        scale=(RESAMPLES + 1) / (theirs + 1),
    )
    return Race(partial(ng.fit_tail, values, resamples=RESAMPLES, rng=1), {"igraph": peer}, agree)


for shape, n, theirs, target in [
    ("zeta counts", 10**2, 1000, 2),
    ("zeta counts", 10**4, 100, 30),
    ("zeta counts", 10**6, 2, 30),
    ("BA degrees", 10**4, 100, 30),
    ("BA degrees", 10**6, 2, 30),
    ("word-like counts", 10**4, 50, 30),
    ("distinct reals", 10**2, 1000, 2),
    ("distinct reals", 10**3, 250, 5),
    ("distinct reals", 10**4, 5, 5),
    ("lognormal reals", 10**4, 5, 5),
]:
    part = "" if theirs == RESAMPLES else f" (igraph: {theirs}, scaled)"
    name = f"tail fit and 1,000 resamples{part}, {n:,} {shape}"
    job(name, target)(partial(bootstrap, shape, n, theirs))


def igraph_fit(values, listed):
    """igraph cannot leave out its test, so it is charged half of a fit and one resample."""
    method = "discrete" if values.dtype.kind == "i" else "continuous"

    def agree(ours, peer):
        """igraph has no least size of tail, and corrects alpha in one of under 50."""
        at_theirs = ng.fit_tail(values, xmin=peer.xmin, resamples=0)
        same = math.isclose(at_theirs.alpha, peer.alpha, rel_tol=1e-3)
        return at_theirs.n_tail < 50 or (same and ours.ks <= at_theirs.ks + 1e-12)

    fit = partial(igraph.power_law_fit, method=method, p_precision=0.5)
    return {"igraph": Entry(fit, listed, scale=0.5)}, agree


@everywhere("tail fit")
def of_degrees(net):
    degrees = ng.degrees(net.graph)
    positive = degrees[degrees > 0]
    if len(positive) < 50 or positive.min() == positive.max():
        return None
    return Race(partial(ng.fit_tail, degrees, resamples=0), *igraph_fit(positive, positive.tolist))


def of_values(shape, n):
    values = SAMPLES[shape](n)
    return Race(partial(ng.fit_tail, values, resamples=0), *igraph_fit(values, values.tolist))


job("tail fit, 1,000,000 zeta counts")(partial(of_values, "zeta counts", 10**6))
job("tail fit, 50,000 distinct reals")(partial(of_values, "distinct reals", 50_000))


@job("tail fit from a given xmin, 1,000,000 distinct reals")
def given_xmin():
    values = SAMPLES["distinct reals"](10**6)
    return Race(
        lambda: ng.fit_tail(values, xmin=1.5, resamples=0).alpha,
        {"powerlaw": lambda: powerlaw.Fit(values, xmin=1.5).power_law.alpha},
        partial(math.isclose, rel_tol=1e-4),
    )


def ratios(shape, n, xmin):
    values = SAMPLES[shape](n)
    rivals = ("exponential", "lognormal", "stretched_exponential", "truncated_power_law")

    def ours():
        return [law.log_ratio for law in ng.fit_tail(values, xmin=xmin, resamples=0).alternatives]

    def theirs():
        with warnings.catch_warnings(action="ignore"):
            discrete = values.dtype.kind == "i"
            fit = powerlaw.Fit(values, xmin=xmin, discrete=discrete, estimate_discrete=False)
            return [fit.distribution_compare("power_law", rival)[0] for rival in rivals]

    def agree(ours, theirs):
        """The same on the exponential; elsewhere its search may stop short of our maximum."""
        gaps = np.subtract(theirs, ours[:4])
        return abs(gaps[0]) < 1e-3 * abs(ours[0]) and gaps[1:].min() > -0.05

    return Race(ours, {"powerlaw": theirs}, agree)


for shape, n, xmin in [
    ("BA degrees", 10**4, 10),
    ("BA degrees", 10**6, 10),
    ("lognormal reals", 10**4, 5),
    ("lognormal reals", 10**6, 50),
]:
    job(f"likelihood ratios, {n:,} {shape}", 20)(partial(ratios, shape, n, xmin))


def draws(n):
    def agree(ours, theirs):
        return stats.ks_2samp(ours, theirs, method="asymp").pvalue > 1e-6

    ours, theirs = np.random.default_rng(1).spawn(2)
    peers = {"NumPy": partial(theirs.zipf, 2.5, n)}
    return Race(partial(ng.PowerLaw(2.5).sample, n, rng=ours), peers, agree)


def probabilities(n):
    values = SAMPLES["zeta counts"](n)
    peers = {"SciPy": partial(stats.zipf.pmf, values, 2.5)}
    return Race(partial(ng.PowerLaw(2.5).pmf, values), peers)


job("power-law draws, 1,000,000 counts")(partial(draws, 10**6))
job("power-law probabilities, 1,000,000 counts")(partial(probabilities, 10**6))


def permutations(n):
    def gap(a, b, axis):
        return abs(a.mean(axis) - b.mean(axis))

    sides = np.random.default_rng(1).normal(size=(2, n // 2))
    options = {"n_resamples": 1999, "alternative": "greater", "rng": 1}
    return Race(
        lambda: compare_samples(*sides, rng=1).p_value,
        {"SciPy": lambda: stats.permutation_test(sides, gap, **options).pvalue},
        lambda ours, theirs: abs(ours - theirs) < 0.06,
    )


job("permutation test, values of 10,000 graphs")(partial(permutations, 10**4))
