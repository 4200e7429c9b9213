import math
from dataclasses import replace

import numpy as np
import pytest
from naive.histories import grow
from scipy.stats import chisquare

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.growth.causes.choices import read_choices
from netogeny.growth.forecasting.arrivals import OPEN, SAME, Arrivals, Plan
from netogeny.growth.forecasting.forecast import forecast
from netogeny.growth.forecasting.onward import grow_onward
from netogeny.growth.forecasting.rules import Rule


def grown(n, **rule):
    edges, times, _ = grow(np.random.default_rng(1), n, **rule)
    return ng.Graph.from_edges(edges, n, rule.get("directed", False), times=times)


def test_a_target_is_drawn_by_its_exact_law():
    edges = [(0, 1), (2, 0), (1, 3), (2, 3), (1, 4), (5, 4), (3, 1), (6, 5)]
    graph = ng.Graph.from_edges(edges, directed=True, times=range(8))
    rng = np.random.default_rng(1)
    choices = read_choices(graph, rng)
    fitness, by_age = np.array([1, 1, 0.5, 1, 2, 1, 3]), np.array([0.0, 0.7, -0.5])
    rule = Rule(
        np.log(fitness),
        np.array([0.8, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1]),
        np.array([2.5, 4.5]),
        np.array([by_age, [0.7, 0.7, -0.5], np.ones(3)]),
        np.array([-0.5, 3, 0, 0, 1]),
    )
    plan = Plan(np.array([[0, OPEN]], np.int32), np.array([8.0]), 7)
    drawn = [grow_onward(choices, plan, (rule, rule), rng)[0, 1] for _ in range(4000)]
    # Node 0 already has 1, is linked from 2, and shares two neighbours with 3 and one with 4.
    pair = np.array([0, 0, math.e, math.exp(-0.5) * 2**3, math.exp(-0.5), 1, 1])
    weight = pair * fitness * (graph.in_degrees + 1) ** 0.8 * np.exp(by_age[[2, 2, 2, 2, 1, 1, 0]])
    counts = np.bincount(drawn, minlength=7)
    assert counts[:2].tolist() == [0, 0]
    assert chisquare(counts[2:], 4000 * weight[2:] / weight.sum()).pvalue > 1e-3


def test_a_steady_model_goes_on_at_its_pace():
    rng = np.random.default_rng(1)
    plan = Arrivals.of(read_choices(grown(204, m=3), rng)).draw(50, rng)
    assert plan.times.tolist() == np.arange(201, 251).repeat(3).tolist()
    assert plan.links[:, 0].reshape(-1, 3).tolist() == [[v, SAME, SAME] for v in range(204, 254)]


def test_the_backtest_holds_a_simulated_history():
    graph = grown(400, power=1, closure=2, old=0.3)
    found = forecast(graph, runs=39, rng=1)
    assert found.backtest["actual"][:2].to_list() == [400, graph.n_edges]
    assert found.backtest["covered"].sum() >= 6
    assert found.table.filter(measure="nodes")["forecast"].item() == 499
    assert graph.degrees[found.gainers["node"][0]] >= np.sort(graph.degrees)[-3]
    assert "no better than naive extrapolation on nodes" in found.finding
    assert "back-test" in repr(found)
    assert ng.plots.forecast(found, "transitivity").get_ylabel() == "transitivity"


def test_a_two_mode_network_stays_two_mode_on_a_clock_of_dates():
    rng = np.random.default_rng(1)
    edges = np.column_stack([rng.integers(0, 80, 500), 80 + rng.zipf(1.4, 500) % 90])
    dates = np.datetime64("2020-01-01") + np.arange(500) // 5
    found = forecast(ng.Graph.from_edges(edges, times=dates), until="2020-05-01", runs=39, rng=1)
    assert found.finding.startswith("By 2020-05-01")
    assert found.table.filter(measure="transitivity")["high"].item() == 0


def test_what_cannot_be_forecast_is_refused(cli):
    graph = grown(100, power=1)
    with pytest.raises(NotApplicableError, match="at least 5 distinct times"):
        forecast(replace(graph, times=graph.times // 40))
    with pytest.raises(ValueError, match="until must come after the last edge"):
        forecast(graph, until=50)
    with pytest.raises(ValueError, match="horizon"):
        forecast(graph, 3)
    assert "no times" in cli("forecast", "example:karate").mistake


def test_a_long_pause_leaves_no_backtest():
    graph = grown(100, power=1)
    paused = replace(graph, times=np.where(graph.times < 95, graph.times, 10**7 + graph.times))
    found = forecast(paused, runs=39, rng=1)
    assert found.backtest.is_empty()
    assert "There is no back-test" in found.finding


def test_the_command_gives_the_same_forecast_for_the_same_seed(cli):
    command = "forecast", "ba:n=150,m=2", "--runs", 39, "--no-backtest", "--json", "--seed", 1
    assert cli(*command, "--threads", 1).json["table"] == cli(*command).json["table"]


def test_the_bands_hold_a_history_that_grows_as_the_square_of_time():
    graph = grown(500, power=1, lifetime=150)
    graph = replace(graph, times=np.sqrt(graph.times))
    past = graph.with_edges_at(graph.times <= 0.8 * graph.times[-1])
    table = forecast(past, until=graph.times[-1], runs=39, rng=1).table
    for measure, actual in ("nodes", 500), ("transitivity", ng.transitivity(graph)):
        low, high = table.filter(measure=measure).select("low", "high").row(0)
        assert 0.6 * actual < low < actual < high < 1.6 * actual


def test_the_bands_allow_for_what_the_rule_got_wrong_before():
    # Links stay local, which the rule cannot see, so all its runs have too short distances.
    graph = grown(600, nearness=6, old=0.5)
    past = graph.with_edges_at(graph.times < 480)
    plain, tested = (forecast(past, until=599, runs=39, backtest=b, rng=1) for b in (False, True))
    assert plain.table["high"][-1] < ng.mean_distance(graph) < tested.table["high"][-1]
    assert tested.table["forecast"].equals(plain.table["forecast"])
    assert (tested.table["low"][:2] >= tested.table["now"][:2]).all()
    assert "take the fitted rule to be right" in plain.finding
