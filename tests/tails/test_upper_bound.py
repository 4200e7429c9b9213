import numpy as np
import pytest
from laws import assert_follows
from scipy import integrate, optimize, stats

import netogeny as ng


def total(function, low, high, discrete):
    if discrete:
        return sum(map(function, np.arange(low, high + 1.0)))
    return integrate.quad(function, low, high)[0]


@pytest.mark.parametrize("alpha", [-1, 0.5, 1, 2.5])
def test_a_bounded_law_follows_its_definition(alpha):
    k, law = np.arange(2, 9), ng.PowerLaw(alpha, 2, xmax=8)
    shares = k ** -float(alpha) / (k ** -float(alpha)).sum()
    assert law.pmf([1, *k, 9]) == pytest.approx([0, *shares, 0], rel=1e-4)
    assert law.cdf(k) == pytest.approx(shares.cumsum(), rel=1e-4)
    assert law.mean() == pytest.approx(k @ shares, rel=1e-4)
    assert_follows(dict(zip(k.tolist(), shares, strict=True)), law.sample(5000, rng=1).tolist())
    reals = ng.PowerLaw(alpha, 2, discrete=False, xmax=8)
    assert reals.cdf(5) == pytest.approx(total(reals.pdf, 2, 5, False), rel=1e-4)
    assert stats.kstest(reals.sample(2000, rng=1), reals.cdf).pvalue > 1e-3


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("alpha", [0.6, 1.4, 3])
def test_the_fit_maximises_the_truncated_likelihood(alpha, discrete):
    values = ng.PowerLaw(alpha, 1, discrete, xmax=80).sample(3000, rng=1)
    found, kept = ng.fit_tail(values, xmin=1, xmax=50, resamples=199, rng=1), values[values <= 50]
    best = optimize.minimize_scalar(
        lambda a: a * np.log(kept).mean() + np.log(total(lambda x: x**-a, 1, 50, discrete)),
        bounds=(0, 5),
    )
    assert found.alpha == pytest.approx(best.x, abs=1e-4) and found.p_value > 0.01
    assert (found.n, found.n_tail, found.xmax) == (3000, len(kept), 50)
    assert found.alpha_interval[0] < found.alpha < found.alpha_interval[1]
    assert found.alternatives[0].favours == "power law"
    assert all(other.log_ratio > -3 for other in found.alternatives)
    assert "<figure" in found.to_html()


@pytest.mark.parametrize("discrete", [True, False])
def test_the_search_below_a_bound_finds_what_trying_every_xmin_does(discrete):
    values = np.random.default_rng(1).lognormal(1.5, 1, 400)
    values = np.ceil(values) if discrete else values
    starts = np.unique(values[values <= 10])
    fits = [ng.fit_tail(values, xmin=x, xmax=30, resamples=0) for x in starts.tolist()]
    best = min((fit for fit in fits if fit.n_tail >= 50), key=lambda fit: fit.ks)
    assert ng.fit_tail(values, xmax=30, resamples=0).xmin == best.xmin
    if not discrete:
        tail = values[(values >= best.xmin) & (values <= 30)]
        assert best.ks == pytest.approx(stats.kstest(tail, best.law.cdf).statistic)


@pytest.mark.parametrize(
    ("name", "draw", "parameter", "truth"),
    [
        ("exponential", lambda rng: rng.exponential(10, 50_000), "rate", 0.1),
        ("lognormal", lambda rng: rng.lognormal(2, 1, 50_000), "sigma", 1),
        ("stretched exponential", lambda rng: 5 * rng.weibull(0.7, 50_000), "beta", 0.7),
        ("power law with cutoff", lambda rng: rng.gamma(0.5, 10, 50_000), "rate", 0.1),
        ("Poisson", lambda rng: rng.poisson(11, 50_000), "mean", 11),
    ],
)
def test_the_other_laws_are_truncated_too(name, draw, parameter, truth):
    found = ng.fit_tail(draw(np.random.default_rng(1)), xmin=1, xmax=12, resamples=0)
    other = next(other for other in found.alternatives if other.name == name)
    assert other.parameters[parameter] == pytest.approx(truth, rel=0.1) and other.log_ratio < 0


def test_a_huge_bounded_histogram_is_resampled_as_counts():
    k = np.arange(1, 21)
    counts = np.random.default_rng(1).multinomial(10**12, k**-2.0 / (k**-2.0).sum())
    found = ng.fit_tail(k, counts=counts, xmin=1, xmax=20, resamples=99, rng=1)
    assert found.alpha == pytest.approx(2, abs=1e-4) and found.p_value > 0.01


def test_the_command_takes_a_bound(cli, tmp_path):
    values = ng.PowerLaw(1.4, discrete=False, xmax=50).sample(5000, rng=1)
    np.savetxt(path := tmp_path / "values.txt", values)
    found = cli("tail", "--values", path, "--xmax", 50, "--resamples", 0, "--json").json
    assert found["alpha"] == pytest.approx(1.4, abs=0.05) and found["xmax_fixed"]
    assert "xmax must leave" in cli("tail", "--values", path, "--xmax", 0.5).mistake
    assert "xmin" in cli("tail", "--values", path, "--xmin", 9, "--xmax", 5).mistake
