"""Which process could have made a network: fit every candidate, simulate it, and test it."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import named_stream, parallel_map
from netogeny.core.phrases import counted, listed
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import edge_count
from netogeny.measures.paths.search_graph import giant_search_graph
from netogeny.measures.projection import with_sides
from netogeny.mechanisms.adequacy import (
    FEWEST_SAMPLES,
    PLAIN_MISS,
    SCREENS,
    Candidate,
    compared,
    is_hopeless,
    judge,
    worst_deviation,
)
from netogeny.mechanisms.fingerprint import (
    FAR,
    NEAR,
    SOURCES,
    fingerprint,
    observed_fingerprint,
    screen,
)
from netogeny.mechanisms.near_fit import SIMULATIONS, NoisyModel, fit_with_noise, robust_distance
from netogeny.mechanisms.ranking import Identification, complexity, ranked
from netogeny.mechanisms.ruling_out import ruled_out
from netogeny.models.base import Model
from netogeny.models.registry import as_candidate, families
from netogeny.models.sampling.noise import with_noise
from netogeny.models.static.configuration import Configuration

Entry = type[Model] | Model
_Run = Callable[..., list[Any]]

# Up to each size, in nodes plus edges, a model that stays in the running is simulated this often.
_DEFAULT_SAMPLES = {200_000: 99, 1_000_000: 49, math.inf: FEWEST_SAMPLES}
# Work is counted in nodes plus edges. A simulation's fixed costs are worth about this many more.
_OVERHEAD = 2_000
# Fitting a family takes about as long as this many simulations.
_SIMULATIONS_A_FIT = 4
_FIRST_LOOK = min(SCREENS)
# The work that `analyze` allows, about ten seconds at most.
_BRIEF_WORK = 1e8
# Nodes plus edges beyond which `analyze` leaves out descriptions and families that are slow to fit,
# and beyond which even one simulation of each of the others is too slow.
_ALL_MODELS_SIZE, _BRIEF_SIZE = 200_000, 25_000_000
# The simulations that it takes to fit and look at each of those others, and to test two of them.
_ENOUGH_FOR_A_TEST = 95
# Up to this depth, searching takes less time than the other features of a simulation.
_USUAL_DEPTH = 40
# At most this many of the closest mechanisms are fitted again with noise, each only if its
# `robust_distance` is within the second number. 12% of noise moves a true model about that far.
_MOST_NEAR_FITS, _WITHIN_REACH = 5, 0.55
# What each further parameter adds to the score of a near fit: twice what Akaike's criterion
# charges, because the features are not independent.
_PENALTY = 4.0


def identify(
    graph: GraphLike,
    candidates: Iterable[Entry | str] | Entry | str | None = None,
    *,
    samples: int | None = None,
    budget: float | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Identification:
    """Find the named models that could have made a network, or that none could.

    Each candidate is fitted and simulated, and rejected if the network stands out from the
    simulations on any of eleven features. A true model is rejected at most 5% of the time. If no
    mechanism fits, the closest are fitted again with missing and spurious edges, and one that then
    matches every feature *nearly fits*.

    Parameters
    ----------
    graph : GraphLike
        The network.
    candidates : iterable of str, Model or Model subclass, optional
        Families to fit, as classes or names, and models to take as they are, as objects or
        specs. The default is every registered family, users' own included, but for `Recipe`.
    samples : int, optional
        Simulations of each model that is not dropped, 24 or more. The default is 99, and fewer
        above 200,000 nodes plus edges.
    budget : float, optional
        The most work to do, in nodes plus edges simulated. It lowers `samples` if it must. If
        it cannot pay for a look at every model, one simulation of each mechanism picks those to
        test. A candidate that it does not reach is reported as not tested or undecided.
    rng : int or numpy.random.Generator, optional
        Seed of all random draws.
    executor : concurrent.futures.Executor, optional
        Where simulations run. The default is every core of this machine.

    Returns
    -------
    Identification
        The verdict on each candidate, with the `best` and the `nearest`.

    See Also
    --------
    explain : The ingredients of a network, which suits real ones better.
    compare : Chosen measures against chosen models.

    Notes
    -----
    Takes O(candidates * samples * (n + E)) time, but a model that is far off is dropped after six
    simulations.

    Examples
    --------
    >>> from netogeny import WattsStrogatz
    >>> graph = WattsStrogatz(n=300, k=6, p=0.1).sample(rng=1)
    >>> identify(graph, ["er", "ws", "geometric"], rng=1).best.name
    'ws'
    """
    graph = with_sides(as_graph(graph))
    entries = _entries(candidates)
    n, edges = graph.n_nodes, edge_count(graph)
    if samples is None:
        samples = next(count for size, count in _DEFAULT_SAMPLES.items() if n + edges <= size)
    samples = Whole(FEWEST_SAMPLES, 10**6)("samples", samples)
    left = math.inf if budget is None else Number(0)("budget", budget) / _cost(graph)
    if n < 3 or not edges:
        raise NotApplicableError(
            "identify needs at least 3 nodes and 1 edge; "
            f"got {counted(n, 'node')} and {counted(edges, 'edge')}"
        )
    # Half the budget at most goes on first looks, so that what survives them can be tested.
    short, paid = left / 2 < len(entries) * (_SIMULATIONS_A_FIT + _FIRST_LOOK), entries
    if short:
        paid = [entry for entry in entries if not entry.borrows] or entries
        paid = paid[: max(int((left - 1 - _FIRST_LOOK) / (_SIMULATIONS_A_FIT + 1)), 0)]
    found = [_entered(entry) for entry in entries if not any(entry is other for other in paid)]
    if paid:
        left -= 1 + len(paid) * _SIMULATIONS_A_FIT
        seed = int(as_generator(rng).integers(2**63))
        found += _test(graph, paid, samples, left, short, seed, executor)
    return Identification(n, edges, graph.directed, ranked(found))


def identify_briefly(graph: Graph, null: Configuration, seed: int) -> Identification:
    """Run `identify` within a budget, or on a large network only simulate each mechanism once.

    `null` is the configuration model of the simple graph, whose chain need not be tried again.
    """
    entries = [null if family is Configuration else family for family in _entries(None)]
    # Each search of a long, thin network takes many rounds, which makes a simulation slower.
    cost, depth = _cost(graph), min(giant_search_graph(graph).level.max(), SOURCES)
    work = _BRIEF_WORK / max(1, depth / _USUAL_DEPTH) if cost <= _BRIEF_SIZE else 0
    if cost <= _ALL_MODELS_SIZE or not work:
        return identify(graph, entries, budget=work, rng=seed)
    slow = [entry for entry in entries if entry.borrows or entry.slow_to_fit]
    quick, run = [entry for entry in entries if entry not in slow], _runner(graph, None)
    if work / cost >= _ENOUGH_FOR_A_TEST:
        tested = identify(graph, quick, budget=work, rng=seed)
        return replace(tested, candidates=ranked([*tested.candidates, *map(_entered, slow)]))
    trials, found = _fitted_trials(graph, quick, seed, run)
    observed = fingerprint(graph, np.random.default_rng(seed), quick=True)
    _shortlist(trials, observed, graph.n_nodes, run)
    found += [*(trial.candidate for trial in trials), *map(_entered, slow)]
    return Identification(graph.n_nodes, edge_count(graph), graph.directed, ranked(found))


@dataclass
class _Trial:
    """A fitted model and its simulations so far. They depend on no other candidate."""

    candidate: Candidate
    model: Model
    rng: np.random.Generator
    fitted: bool
    rows: list[Floats] = field(default_factory=list)


def _test(
    graph: Graph,
    entries: list[Entry],
    samples: int,
    left: float,
    short: bool,
    seed: int,
    executor: Executor | None,
) -> list[Candidate]:
    """Fit and judge the entries. A `short` budget takes them one by one, until one looks right."""
    n = graph.n_nodes
    run, observed = (
        _runner(graph, executor),
        observed_fingerprint(graph, np.random.default_rng(seed)),
    )
    trials, settled = _fitted_trials(graph, entries, seed, run)
    if short:
        screened = trials[: int(left) - _FIRST_LOOK]
        left -= len(screened)
        for trial in _shortlist(screened, observed, n, run):
            left = _simulate_in_rounds([trial], observed, n, samples, left, run)
            if not trial.rows or worst_deviation(observed, np.array(trial.rows), n) <= PLAIN_MISS:
                break
    else:
        left = _simulate_in_rounds(trials, observed, n, samples, left, run)
    for trial in trials:
        if trial.rows:
            trial.candidate = replace(trial.candidate, **judge(observed, np.array(trial.rows), n))
    mechanisms = [trial for trial in trials if trial.rows and not trial.model.borrows]
    rejected = [trial for trial in mechanisms if trial.candidate.verdict == "rejected"]
    # A model whose samples vary very widely is hard to reject, even when it is far off.
    if all(t.candidate.distance > NEAR for t in mechanisms if t.candidate.verdict != "rejected"):
        _allow_for_noise([t for t in rejected if t.fitted], observed, n, left, run)
    return settled + [trial.candidate for trial in trials]


def _runner(graph: Graph, executor: Executor | None) -> _Run:
    memory = 4 * graph_bytes(graph.n_nodes, graph.n_edges)
    return partial(parallel_map, executor=executor, memory=memory)


def _fitted_trials(
    graph: Graph, entries: list[Entry], seed: int, run: _Run
) -> tuple[list[_Trial], list[Candidate]]:
    """Fit the entries. Give the models to simulate, and the candidates that need no simulation."""
    fits = run(partial(_fit, graph, seed), entries, label="Fitting models")
    fitted = [candidate for variants in fits for candidate in variants]
    trials = [
        _Trial(c, c.model, named_stream(seed, c.title), not any(c.model is e for e in entries))
        for c in fitted
        if c.model and c.verdict == "not tested"
    ]
    return trials, [candidate for candidate in fitted if candidate.verdict != "not tested"]


def _allow_for_noise(
    trials: list[_Trial], observed: Floats, n: int, left: float, run: _Run
) -> None:
    """Fit the closest models again with noise, and say of those that then match that they do."""

    def gap(trial: _Trial) -> float:
        return robust_distance(observed, np.array(trial.rows), n)

    def simulate(rng: np.random.Generator, models: list[NoisyModel]) -> Floats:
        tasks = zip(models, rng.spawn(len(models)), strict=True)
        return np.array(run(_simulate, tasks, label="Allowing for noise"))

    for trial in sorted(trials, key=gap)[:_MOST_NEAR_FITS]:
        left -= SIMULATIONS
        if left < 0 or gap(trial) > _WITHIN_REACH:
            break
        near = fit_with_noise(trial.model, observed, partial(simulate, trial.rng), trial.rng)
        if not near.misses:
            trial.candidate = replace(
                trial.candidate,
                verdict="nearly fits",
                reason=None,
                score=near.score + _PENALTY * complexity(trial.model)[2],
                **near.noisy._asdict(),
                **compared(observed, near.rows, n, np.zeros(len(observed), np.bool_)),
            )


def _simulate_in_rounds(
    running: list[_Trial], observed: Floats, n: int, samples: int, left: float, run: _Run
) -> float:
    """Go on until `samples`, dropping hopeless models. Gives the simulations that are `left`."""
    done = 0
    for goal in sorted({*SCREENS, samples}):
        if done:
            running.sort(key=partial(_urgency, observed, n))
        count, goal = _affordable(left, len(running), done, goal)
        if not count or goal == done:
            break
        running = running[:count]
        tasks = [
            (NoisyModel(trial.model), rng)
            for trial in running
            for rng in trial.rng.spawn(goal - done)
        ]
        rows = iter(run(_simulate, tasks, label=f"Simulating {counted(count, 'model')}"))
        for trial in running:
            trial.rows += [next(rows) for _ in range(goal - done)]
        running = [t for t in running if not is_hopeless(observed, np.array(t.rows), n)]
        left, done = left - len(tasks), goal
    return left


def _shortlist(trials: list[_Trial], observed: Floats, n: int, run: _Run) -> list[_Trial]:
    """Order models by one simulation each, and keep the first and any other that is not far off.

    Among those that look right, the simplest is first.
    """
    tasks = [(NoisyModel(trial.model), *trial.rng.spawn(1)) for trial in trials]
    rows = run(partial(_simulate, quick=True), tasks, label="Simulating each model once")
    places = []
    for trial, row in zip(trials, rows, strict=True):
        distance, furthest, z = screen(observed, row, n)
        reason = f"one simulation, furthest off in {furthest}"
        trial.candidate = replace(trial.candidate, reason=reason, distance=distance, samples=1)
        places.append((max(distance, NEAR), max(z, PLAIN_MISS), *complexity(trial.model)))
    order = sorted(range(len(trials)), key=places.__getitem__)
    return [trials[i] for i in order if i == order[0] or places[i][0] <= FAR]


def _affordable(left: float, models: int, done: int, goal: int) -> tuple[int, int]:
    """Say how many models the `left` simulations can take on from `done`, and how far."""
    if done < FEWEST_SAMPLES:  # Past a first look, only those that they can take to a full test.
        return int(min(models, left / (FEWEST_SAMPLES - done if done else goal))), goal
    if models * (goal - done) <= left:
        return models, goal
    # The test's level is exact when the simulations and the data make a multiple of 25.
    return models, done + int(left / models) // 25 * 25


def _urgency(observed: Floats, n: int, trial: _Trial) -> tuple[float, ...]:
    """A short budget goes first to the models that look right so far, the simplest first."""
    score = worst_deviation(observed, np.array(trial.rows), n)
    return max(score, PLAIN_MISS), *complexity(trial.model), score


def _fit(graph: Graph, seed: int, entry: Entry) -> list[Candidate]:
    """Fit a family's variants. One that needs no simulation comes back with its verdict."""
    blank = _entered(entry)
    try:
        if isinstance(entry, Model):
            models = [entry]
            if entry.n_nodes != graph.n_nodes:
                raise NotApplicableError(f"n must be {graph.n_nodes}; got {entry.n_nodes}")
        else:
            # The features ignore direction, so a description copies the undirected network.
            models = entry.variants(
                graph.simple if entry.borrows else graph, named_stream(seed, entry.name + ".fit")
            )
    except NotApplicableError as error:
        return [replace(blank, verdict="not applicable", reason=str(error))]
    found: dict[str, Candidate] = {}
    for model in models:
        extra = [name for name in model.settings if name not in models[0].settings]
        title = f"{blank.title} with {listed(extra)}" if extra else blank.title
        title = f"{extra[0]} {blank.title}" if extra in (["static"], ["ordered"]) else title
        title = model.spec if title in found and found[title].model != model else title
        found[title] = candidate = replace(blank, title=title, model=model)
        rng = named_stream(seed, title + ".check")
        if reason := model.misfit(graph) or ruled_out(graph, model, rng):
            found[title] = replace(candidate, verdict="rejected", reason=reason.removesuffix("."))
    return list(found.values())


def _simulate(task: tuple[NoisyModel, np.random.Generator], quick: bool = False) -> Floats:
    (model, missing, spurious), rng = task
    sample = model.sample(rng=rng)
    if missing or spurious:
        sample = with_noise(sample, missing, spurious, rng)
    return fingerprint(sample, rng, quick)


def _entries(candidates: Iterable[Entry | str] | Entry | str | None) -> list[Entry]:
    """Resolve the candidates. By default mechanisms come first, where a budget reaches first."""
    if candidates is None:
        named = [family for family in families().values() if not family.catch_all]
        return sorted(named, key=lambda family: family.borrows is not None)
    entries: list[Entry] = []
    for given in [candidates] if isinstance(candidates, str | type | Model) else candidates:
        entry = as_candidate(given)
        if not any(entry is other for other in entries):
            entries.append(entry)
    if not entries:
        raise ValueError("candidates must name at least one model; got none")
    return entries


def _entered(entry: Entry) -> Candidate:
    title = entry.spec if isinstance(entry, Model) else entry.title
    return Candidate(entry.name, title, entry.borrows, reason="beyond the budget")


def _cost(graph: Graph) -> int:
    return graph.n_nodes + edge_count(graph) + _OVERHEAD
