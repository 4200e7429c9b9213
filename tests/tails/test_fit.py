import math
import pickle
from collections import Counter
from concurrent.futures import Executor

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import tails as naive
from scipy import optimize, stats

import netogeny as ng
from netogeny.tails.laws import Tail
from netogeny.tails.sample import tally
from netogeny.tails.search import _least_gap

T1 = np.repeat([1, 2, 3, 4, 5, 8, 13], [60, 15, 7, 4, 2, 1, 1])
T2 = np.repeat([1, 2, 3, 4, 5, 6], [900, 56, 11, 4, 1, 1])
T3 = np.repeat([1, 2, 3, 4, 5, 6, 7, 8, 10, 14, 20], [5, 10, 40, 20, 11, 7, 5, 3, 2, 1, 1])
T4 = np.repeat([1.5, 3, 6, 12], 25)


@pytest.fixture(params=["python", "command line"])
def fit(request, cli, tmp_path):
    """Fit values either way, giving the result as plain data."""

    def run(values, xmin=None, discrete=None):
        if request.param == "python":
            return ng.analyze_tail(values, xmin=xmin, discrete=discrete, resamples=0).to_dict()
        (path := tmp_path / "values.txt").write_text("".join(f"{x}\n" for x in values))
        options = ["--xmin", xmin] * (xmin is not None) + ["--discrete"] * bool(discrete)
        outcome = cli("tail", "--values", path, "--resamples", 0, "--json", *options)
        if outcome.status:
            raise ValueError(outcome.mistake)
        return outcome.json

    return run


@pytest.mark.parametrize(
    ("values", "xmin", "wanted"),
    [
        (T1, None, {"xmin": 1, "n_tail": 90, "alpha": 2.346, "ks": 0.0432}),
        (T2, 1, {"alpha": 4.039}),
        (T3, None, {"xmin": 4, "n_tail": 50, "alpha": 3.427, "ks": 0.0509}),
        (np.random.default_rng(1).permutation(T3), 6, {"alpha": 4.075, "ks": 0.0542}),
        (T4, 1.5, {"alpha": 1.962, "alpha_error": 0.096, "discrete": False}),
        (T4 / 1000, 0.0015, {"alpha": 1.962}),
        ([*T1, *[0] * 10], None, {"n": 90, "zeros": 10, "alpha": 2.346, "ks": 0.0432}),
        ([1, 1, 1, 1, 2, 2, 3, 5, 8, 20], 1, {"alpha": 1.724}),
    ],
)
def test_known_fits(fit, values, xmin, wanted):
    found = fit(values, xmin)
    assert {key: round(found[key], 4 if key == "ks" else 3) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (T4, {"discrete": True}, "integers.*1.5"),
        ([*T1, math.inf], {}, "inf.*91|91.*inf"),
        ([*T1, -2], {}, "-2.*91"),
        (T1, {"xmin": 50}, "1 <= xmin < 13; got 50"),
        (T1, {"xmin": 0}, "1 <= xmin < 13; got 0"),
    ],
)
def test_bad_input_is_named(fit, values, options, message):
    with pytest.raises(ValueError, match=message):
        fit(values, **options)


@pytest.mark.parametrize(
    ("values", "cause"), [([4] * 100, "equal"), ([0] * 100, "is 0"), (range(1, 30), "few values")]
)
def test_no_fit_is_explained(fit, values, cause):
    found = fit(values)
    assert found["alpha"] is found["p_value"] is None and cause in found["problem"]
    assert found.keys() == fit(T1).keys()
    with pytest.raises(ValueError, match=cause):
        ng.fit_tail(values)


@pytest.mark.parametrize(
    ("values", "counts", "message"),
    [
        ([], None, "no values"),
        (["a", "b"], None, "must be numbers"),
        ([*T1, math.nan], None, "NaN at position 91"),
        ([1, None], None, "NaN at position 2"),
        (np.ma.masked_equal([1, 9], 9), None, "NaN at position 2"),
        (Counter(T1.tolist()), None, "counts="),
        ([(1, 60), (2, 15)], None, "counts=.*degree="),
        ([1, 2], [3], "one entry a value"),
        ([1, 2], [3, 0.5], "counts must be integers"),
        ([1, 1e200], None, "between"),
        ([1, 10**400], None, "too large"),
    ],
)
def test_what_is_not_a_sample_is_refused(values, counts, message):
    with pytest.raises(ValueError, match=message):
        ng.fit_tail(values, counts=counts)


def test_every_form_of_a_sample_gives_one_fit():
    forms = [T1.astype("u1"), T1.astype("f4"), iter(T1), T1[None], pl.DataFrame({"k": T1})]
    histogram = ng.fit_tail(
        [13, 1, 2, 3, 4, 5, 8, 1, 9], counts=[1, 20, 15, 7, 4, 2, 1, 40, 0], rng=1
    )
    assert all(ng.fit_tail(form, rng=1) == histogram for form in forms)


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_nan_or_infinity_in_a_file_is_refused_with_its_line(value, cli, tmp_path):
    (path := tmp_path / "values.txt").write_text("".join(f"{x}\n" for x in [*T1, value]))
    assert f"line 91: '{value}' is not a finite number" in cli("tail", "--values", path).mistake


def test_a_fixed_xmin_does_not_vary():
    assert ng.fit_tail(T1, xmin=8, rng=1).xmin_interval == (8, 8)


def test_alpha_has_no_cap():
    alpha = ng.fit_tail([1000, 1001], counts=[99, 1], resamples=0).alpha
    assert 1.001**-alpha == pytest.approx(1 / 101, rel=1e-3)  # All but geometric, with mean 0.01.


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([1, 8]))
def test_the_search_finds_what_trying_every_xmin_does(seed, discrete, digits):
    rng = np.random.default_rng(seed)
    values = 1 + rng.lognormal(0.5, rng.uniform(0.5, 1.2), 40)
    values = np.floor(values) if discrete else values.round(digits)
    found = ng.fit_tail(values, discrete=discrete, min_tail=15, resamples=0)
    assert (found.ks, found.xmin, found.alpha) == pytest.approx(
        naive.best_fit(values, discrete, 15), rel=1e-5
    )


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("law", ["lognormal", "pareto", "weibull"])
def test_pruning_loses_nothing_on_many_candidates(law, discrete):
    for rng in np.random.default_rng(1).spawn(1 if discrete else 4):
        values = 100 * (0.1 + getattr(rng, law)(0.8, size=2000))
        values = np.ceil(values) if discrete else values
        every = (naive.count_distances if discrete else naive.distances)(values, 50)
        found = ng.fit_tail(values, resamples=0)
        assert found.xmin == min(every, key=every.get)
        assert found.ks == pytest.approx(every[found.xmin], rel=1e-4)


@pytest.mark.parametrize("discrete", [True, False])
def test_the_bound_on_a_run_of_candidates_holds_for_each(discrete):
    rng = np.random.default_rng(1)
    values = rng.lognormal(3, 1.5, 2000)
    sample = tally(np.ceil(values) if discrete else values)
    x, above, logs = sample.values, sample.at_least, np.log(sample.values)
    work = np.array([x, logs, above, np.cumsum((sample.counts * logs)[::-1])[::-1] - above * logs])
    widths = []
    for first in rng.integers(len(x) // 2, size=40):
        last, witness = first + rng.integers(1, 4), first + rng.integers(4, len(x) // 3)
        fits = [
            ng.fit_tail(x, counts=sample.counts, xmin=start, resamples=0)
            for start in x[first : last + 1]
        ]
        gaps = np.array([above[witness] / fit.n_tail - fit.law.ccdf(x[witness]) for fit in fits])
        low = _least_gap(work, last, first, discrete, witness)
        high = -_least_gap(work, first, last, discrete, witness)
        assert low - 1e-9 <= gaps.min() <= gaps.max() <= high + 1e-9
        widths.append(high - low)
    assert np.median(widths) < 0.1


@pytest.mark.parametrize("discrete", [True, False])
def test_the_bootstraps_match_resampling_value_by_value(discrete):
    rng = np.random.default_rng(3)
    values = np.r_[rng.integers(1, 5, 200), ng.PowerLaw(2.2, 5, discrete).sample(200, rng=rng)]
    found = ng.fit_tail(values, resamples=4000, rng=1)
    body, worse, alphas = values[values < found.xmin], 0, []
    for _ in range(1000):
        size = rng.binomial(found.n, found.n_tail / found.n)
        drawn = np.r_[rng.choice(body, found.n - size), found.law.sample(size, rng=rng)]
        worse += ng.fit_tail(drawn, resamples=0).ks >= found.ks
        alphas.append(ng.fit_tail(rng.choice(values, found.n), resamples=0).alpha)
    assert 0.1 < found.p_value < 0.9
    assert worse / 1000 == pytest.approx(found.p_value, abs=0.05)
    assert found.alpha_interval == pytest.approx(np.quantile(alphas, [0.025, 0.975]), abs=0.06)
    assert found.xmin_interval[0] <= found.xmin <= found.xmin_interval[1]


def test_a_true_power_law_is_rejected_one_time_in_ten():
    law = ng.PowerLaw(2.5)
    fits = [ng.fit_tail(law.sample(1000, rng=seed), resamples=199, rng=seed) for seed in range(200)]
    assert np.median([fit.alpha for fit in fits]) == pytest.approx(2.5, abs=0.05)
    assert 0.03 <= np.mean([fit.p_value < 0.1 for fit in fits]) <= 0.18
    assert np.mean([fit.alpha_interval[0] < 2.5 < fit.alpha_interval[1] for fit in fits]) > 0.9
    shown = " ".join(repr(fits[0]).split())
    assert "A small goodness-of-fit p (below 0.1) rejects" in shown
    assert "This p is not the goodness-of-fit p" in shown


class Pickling(Executor):
    def map(self, task, items):
        return [pickle.loads(pickle.dumps(task))(pickle.loads(pickle.dumps(i))) for i in items]


def test_a_seed_gives_one_answer_anywhere(on_one_and_two_threads):
    values = ng.PowerLaw(2.5, discrete=False).sample(500, rng=1)
    one, two = on_one_and_two_threads(lambda: ng.fit_tail(values, resamples=300, rng=0))
    assert one == two == ng.fit_tail(values, resamples=300, rng=0, executor=Pickling())
    assert pickle.loads(pickle.dumps(one)) == one != ng.fit_tail(values, resamples=300, rng=1)


# The authors' code rounds alpha to 0.01 for counts, and takes one side of each step for reals.
# These are the p-values without those shortcuts, where that moves them.
EXACT_P = {"words.txt": 0.68, "blackouts.txt": 0.80, "surnames.txt": 0.285}


@pytest.mark.parametrize(
    "name", ["words", "terrorism", "blackouts", "surnames", "flares", "quakes"]
)
def test_published_fits(data, expected, name):
    published = expected["tails"][name := f"{name}.txt"]
    found = ng.fit_tail(np.loadtxt(data / "tails" / name), discrete=published["discrete"], rng=1)
    assert (found.n, found.n_tail) == (published["n"], published["n_tail"])
    assert found.xmin == pytest.approx(published["xmin"], rel=1e-3)
    assert round(found.alpha, len(str(published["alpha"])) - 2) == published["alpha"]
    assert found.p_value == pytest.approx(EXACT_P.get(name, published["p"]), abs=0.045)


@pytest.mark.parametrize("name", ["blackouts.txt", "surnames.txt"])
def test_a_one_sided_distance_gives_the_published_p(data, expected, name):
    def one_sided(values, starts):
        logs = np.sort(np.log(values))
        tails = (logs[logs >= start] - start for start in np.log(starts))
        return min(
            np.abs(np.expm1(-y / y.mean()) + np.arange(len(y)) / len(y)).max() for y in tails
        )

    values, rng = np.loadtxt(data / "tails" / name), np.random.default_rng(1)
    found = ng.fit_tail(values, discrete=False, resamples=0)
    observed, worse = one_sided(values, [found.xmin]), []
    for size in rng.binomial(found.n, found.n_tail / found.n, 300):
        body = rng.choice(values[values < found.xmin], found.n - size)
        drawn = np.r_[body, found.law.sample(size, rng=rng)]
        starts = np.unique(drawn)[-found.n_tail * 3 // 2 : -1]
        worse.append(one_sided(drawn, starts) >= observed)
    assert np.mean(worse) == pytest.approx(expected["tails"][name]["p"], abs=0.07)


@pytest.mark.parametrize("discrete", [True, False])
@pytest.mark.parametrize("method", ["lognormal", "stretched", "cutoff"])
def test_each_law_is_normalised_and_at_its_maximum(method, discrete):
    values = np.random.default_rng(2).lognormal(1.5, 1, 2000)
    sample = tally(np.ceil(values) if discrete else values).between(4)
    law = getattr(Tail(sample, 4), method)()

    def each(parameters):
        return naive.rival(law.name, *parameters, sample.values, 4, discrete)

    ours = list(law.parameters.values())
    assert law.each == pytest.approx(each(ours), abs=1e-7)
    better = optimize.minimize(lambda p: -sample.counts @ each(p), ours, method="Nelder-Mead")
    assert -better.fun - law.total < 1e-3


def test_ratios_against_one_parameter_laws():
    values = np.random.default_rng(1).poisson(8, 2000)
    found, tail = ng.fit_tail(values, xmin=10, resamples=0), values[values >= 10]
    exponential, *_, poisson = found.alternatives
    best = optimize.minimize_scalar(
        lambda mean: stats.poisson.logsf(9, mean) - stats.poisson.logpmf(tail, mean).mean(),
        bounds=(1, 20),
    ).x
    theirs = {
        exponential.name: stats.geom.logpmf(tail - 9, 1 / (tail - 9).mean()),
        poisson.name: stats.poisson.logpmf(tail, best) - stats.poisson.logsf(9, best),
    }
    for ours in (exponential, poisson):
        ratios = found.law.logpdf(tail) - theirs[ours.name]
        z = ratios.sum() / ratios.std() / len(tail) ** 0.5
        wanted = ratios.sum(), z, 2 * stats.norm.sf(abs(z))
        assert (ours.log_ratio, ours.z, ours.p_value) == pytest.approx(wanted, rel=1e-3)
        assert ours.favours == ours.name


def test_a_cutoff_is_found_where_there_is_one_and_seldom_elsewhere():
    def cutoff(seed, scale):
        rng = np.random.default_rng(seed)
        values = ng.PowerLaw(2.5, discrete=False).sample(2000, rng=rng)
        values = values[values < scale * rng.exponential(size=2000)]
        return ng.fit_tail(values, xmin=1, resamples=0).alternatives[3]

    assert cutoff(1, 10).favours == "power law with cutoff"
    assert np.mean([cutoff(seed, math.inf).p_value < 0.1 for seed in range(200)]) < 0.2
