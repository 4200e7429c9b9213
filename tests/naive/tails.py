"""Tail statistics from their definitions, on plain lists of values."""

import numpy as np
from scipy import integrate, optimize, special, stats


def fit_at(values, xmin, discrete):
    """Alpha and the Kolmogorov-Smirnov distance of the tail from `xmin`."""
    tail = np.sort([x for x in values if x >= xmin]).astype(float)
    if not discrete:
        alpha = 1 + len(tail) / np.log(tail / xmin).sum()
        return alpha, stats.kstest(tail, stats.pareto(alpha - 1, scale=xmin).cdf).statistic
    alpha = optimize.minimize_scalar(
        lambda a: np.log(special.zeta(a, xmin)) + a * np.log(tail).mean(),
        bounds=(1.001, 150),
        options={"xatol": 1e-10},
    ).x
    every = np.arange(xmin, tail[-1] + 1)
    fitted = np.cumsum(every**-alpha) / special.zeta(alpha, xmin)
    return alpha, np.abs(np.searchsorted(tail, every, "right") / len(tail) - fitted).max()


def best_fit(values, discrete, min_tail):
    """The least distance, with its xmin and alpha."""
    starts = [x for x in np.unique(values)[:-1] if (values >= x).sum() >= min_tail]
    return min((ks, x, alpha) for x in starts for alpha, ks in [fit_at(values, x, discrete)])


def distances(values, min_tail):
    """The distance of each tail of distinct real values from its power law, by its xmin."""
    logs, found = np.sort(np.log(values)), {}
    for i, x in enumerate(np.sort(values)[: 1 - min_tail]):
        y = logs[i:] - logs[i]
        gaps = -np.expm1(-y / y.mean()) - np.arange(len(y)) / len(y)
        found[x] = max(gaps.max(), 1 / len(y) - gaps.min())
    return found


def count_distances(values, min_tail):
    """The same for counts, whose largest gap is at an observed count or just before the next."""
    k, counts = np.unique(values, return_counts=True)
    above, found = np.cumsum(counts[::-1])[::-1], {}
    for i in np.flatnonzero(above[:-1] >= min_tail):
        mean = counts[i:] @ np.log(k[i:]) / above[i]
        alpha = optimize.minimize_scalar(
            lambda a, i=i, mean=mean: np.log(special.zeta(a, k[i])) + a * mean,
            bounds=(1.001, 40),
            options={"xatol": 1e-8},
        ).x
        law = special.zeta(alpha, [k[i:], k[i:] + 1]) / special.zeta(alpha, k[i])
        found[k[i]] = np.abs(law - np.array([above[i:], above[i:] - counts[i:]]) / above[i]).max()
    return found


def truncated(law, tail, xmin, discrete):
    """Each value's log-likelihood under a SciPy law, rounded for counts, given the tail."""
    if discrete:
        return np.log(law.sf(tail - 0.5) - law.sf(tail + 0.5)) - law.logsf(xmin - 0.5)
    return law.logpdf(tail) - law.logsf(xmin)


def rival(name, a, b, tail, xmin, discrete):
    """Each value's log-likelihood under a two-parameter law."""
    if name == "lognormal":
        return truncated(stats.lognorm(b, scale=np.exp(a)), tail, xmin, discrete)
    if name == "stretched exponential":
        return truncated(stats.weibull_min(a, scale=b), tail, xmin, discrete)

    def weight(x):
        return x**-a * np.exp(-b * x)

    if discrete:
        return np.log(weight(tail) / weight(np.arange(xmin, 60 / b)).sum())
    return np.log(weight(tail) / integrate.quad(weight, xmin, np.inf, epsrel=1e-11)[0])


def gini(values):
    return np.abs(np.subtract.outer(values, values)).mean() / (2 * np.mean(values))
