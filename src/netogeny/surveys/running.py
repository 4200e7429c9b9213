"""Running a survey: reading each network, handing it to a worker, and collecting the rows."""

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from netogeny import __version__
from netogeny.atlas.collection import as_points
from netogeny.atlas.traits import TRAITS
from netogeny.core.checks import Whole
from netogeny.core.files import PathLike
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes, how_many_fit
from netogeny.core.parallel import named_stream, serial_blas, thread_count
from netogeny.core.progress import stage
from netogeny.core.seeds import as_seed
from netogeny.core.types import Seed
from netogeny.io.convert import as_graph
from netogeny.io.reading import read
from netogeny.studies.execution.batches import described
from netogeny.studies.execution.workers import LocalWorkers, WorkerDied
from netogeny.studies.running import USUAL_WORKERS
from netogeny.surveys.checkpoint import Checkpoint
from netogeny.surveys.clusters import clusters, map_positions
from netogeny.surveys.group_test import group_tests
from netogeny.surveys.inputs import Groups, Networks, groups_of, named_networks, read_groups
from netogeny.surveys.result import Survey
from netogeny.surveys.rows import AGAINST_NULL, FIXED_BY_DEGREES, VERDICTS, Row, survey_row

# Networks sent ahead for each worker, so that one slow network does not leave the others idle.
_AHEAD = 8
# Rows are packed into a data frame, which takes a tenth of the memory, this many at a time.
_ROWS_A_FRAME = 500
_COUNTS = ("nodes", "edges", "max_degree", "giant_nodes", "max_core", "samples")


@serial_blas()
def survey(
    networks: Networks,
    groups: Groups | None = None,
    *,
    basic: bool = False,
    samples: int | None = None,
    reading: Mapping[str, Any] | None = None,
    checkpoint: PathLike | None = None,
    executor: Executor | None = None,
    rng: Seed = None,
) -> Survey:
    """Measure many networks into one table, cluster them, and test how their groups differ.

    A network that cannot be read has the reason in its row, and the others go on. Only a few are
    in memory at a time, and each row is the same wherever and in whatever order it was computed.

    Parameters
    ----------
    networks : path, iterable or mapping
        A folder, a pattern such as ``"scans/*.csv"``, any number of graphs and files, or a mapping
        from names to those.
    groups : sequence, mapping, data frame or path, optional
        Each network's group: in order, by name, or as a table of names and groups. A file is
        named by its path, or by its name with or without the extension.
    basic : bool, optional
        Take only the measures and their nulls: no modularity, verdicts, kind or map.
    samples : int, optional
        Rewired copies of each network. The default is 19, and fewer for a large one.
    reading : mapping, optional
        Keywords of `read`, for every file.
    checkpoint : path, optional
        A file to which each row is added when it is done. A later call takes from it the rows of
        networks that have not changed, and its seed if `rng` is None.
    executor : concurrent.futures.Executor, optional
        Where networks are measured; by default on every core. Workers need no shared disk.
    rng : int or numpy.random.Generator, optional
        Seed of all random draws.

    Returns
    -------
    Survey
        The `table`, and the `differences` between the groups.

    See Also
    --------
    analyze : Everything about one network.
    compare_networks : The distance between two.

    References
    ----------
    .. [1] A. M. Winkler and others, Permutation inference for the general linear model,
       NeuroImage 92, 381 (2014).

    Examples
    --------
    >>> import netogeny as ng
    >>> graphs = [ng.WattsStrogatz(100, 6, p).sample(rng=1) for p in (0.1, 0.11, 0.12, 0.13)]
    >>> survey(graphs, basic=True, rng=1).table["edges"].to_list()
    [300, 300, 300, 300]
    """
    samples = samples if samples is None else Whole(2, 10**6)("samples", samples)
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(f"executor must be a concurrent.futures.Executor; got {executor!r}")
    labels = None if groups is None else read_groups(groups)
    named: Iterable[tuple[str, Any]] = named_networks(networks, (groups, checkpoint))
    if not isinstance(networks, Iterator):  # Its names can be checked before any work is done.
        named = list(named)
        if named and labels is not None:
            groups_of([name for name, _ in named], labels)
    done = Checkpoint(checkpoint, seed := as_seed(rng))
    seed = done.seed if rng is None else seed
    task = partial(survey_row, seed=seed, samples=samples, basic=bool(basic))
    schema, frames, rows = _schema(basic), list[pl.DataFrame](), list[Row]()
    with ExitStack() as stack:
        workers = USUAL_WORKERS if executor else thread_count()
        executor = executor or stack.enter_context(LocalWorkers(workers))
        total = len(named) if isinstance(named, list) else None
        advance = stack.enter_context(stage("Surveying", total))
        for row in _rows(named, reading or {}, task, done, executor, _AHEAD * workers):
            rows.append(row)
            advance(1)
            if len(rows) == _ROWS_A_FRAME:
                frames, rows = [*frames, pl.DataFrame(rows, schema)], []
    table = pl.concat([*frames, pl.DataFrame(rows, schema)])
    if table.is_empty():
        raise ValueError("a survey needs at least one network; got none")
    return _summed_up(table.with_columns(pl.col(_COUNTS).cast(pl.Int64)), labels, seed)


def _rows(
    named: Iterable[tuple[str, Any]],
    reading: Mapping[str, Any],
    task: "partial[Row]",
    done: Checkpoint,
    executor: Executor,
    ahead: int,
) -> Iterator[Row]:
    """Give the rows in order, with at most `ahead` networks on their way, as memory allows."""
    waiting: deque[Callable[[], Row]] = deque()

    def collected(name: str, key: str, future: "Future[Row]") -> Row:
        try:
            done.add(key, row := future.result())
        except (ValueError, MemoryError, WorkerDied) as error:
            return _failed(name, error)
        return row | {"name": name}

    for name, network in named:
        try:
            is_file = isinstance(network, str | os.PathLike)
            graph = read(network, **reading) if is_file else as_graph(network)
        except (ValueError, OSError, MemoryError) as error:
            waiting.append(partial(dict, _failed(name, error)))
            continue
        key = _content_hash(graph, (__version__, task.keywords))
        if key in done.rows:
            waiting.append(partial(dict, done.rows[key], name=name))
            continue
        room = how_many_fit(4 * graph_bytes(graph.n_nodes, graph.n_edges), ahead)
        while len(waiting) >= room:
            yield waiting.popleft()()
        bare = replace(graph, labels=None, node_attributes={}, edge_attributes={})
        own_seed = int(_content_hash(graph, task.keywords["seed"])[:15], 16)
        waiting.append(partial(collected, name, key, executor.submit(task, bare, seed=own_seed)))
    yield from (collect() for collect in waiting)


def _failed(name: str, error: Exception) -> Row:
    cause = described(error)
    return {"name": name, "error": cause.partition(": ")[2] or cause}


def _content_hash(graph: Graph, settings: object) -> str:
    digest = hashlib.sha256(repr((settings, graph.n_nodes, graph.directed)).encode())
    for part in graph.edges, graph.times, graph.births, graph.sides:
        digest.update(b"none" if part is None else part.tobytes())
    return digest.hexdigest()


def _schema(basic: bool) -> dict[str, Any]:
    names = AGAINST_NULL[: -1 if basic else None]
    against = [name + suffix for name in names for suffix in ("", "_null", "_z")]
    schema: dict[str, Any] = {"name": pl.String}
    schema |= dict.fromkeys([*FIXED_BY_DEGREES, *against, "samples"], pl.Float64)
    if not basic:
        schema |= dict.fromkeys(VERDICTS, pl.String)
        schema |= {"kind_chance": pl.Float64, "traits": pl.List(pl.Float64)}
    return schema | {"error": pl.String}


def _summed_up(table: pl.DataFrame, labels: Any, seed: int) -> Survey:
    """Add each network's place, cluster and group, and test the groups."""
    points = np.full((table.height, len(TRAITS)), np.nan)
    if "traits" in table:
        placed = table["traits"].is_not_null().to_numpy()
        found = np.full((table.height, 3), np.nan)
        if placed.any():
            points[placed] = as_points(
                table["traits"].drop_nulls().list.to_array(len(TRAITS)).to_numpy()
            )
            found[placed] = np.column_stack(
                [clusters(points[placed]), map_positions(points[placed])]
            )
        places = pl.DataFrame(found, ["cluster", "map_x", "map_y"], orient="row")
        places = places.with_columns(pl.col("cluster").fill_nan(None).cast(pl.Int64))
        table = table.drop("traits", "error").hstack([*places, table["error"]])
    if labels is None:
        return Survey(table, None, seed, points)
    table.insert_column(
        1, pl.Series("group", groups_of(table["name"].to_list(), labels), pl.String)
    )
    return Survey(table, group_tests(table, named_stream(seed, "groups")), seed, points)
