"""A pytest plugin that sends calls to the backend however small they are, seeded or not."""

import networkx as nx

from netogeny.networkx_backend import dispatch, info

taken = set()


def pytest_collection_finish(session):
    can_run = dispatch.can_run
    dispatch.can_run = lambda name, args, kwargs: can_run(name, args, kwargs | {"seed": None})
    dispatch.should_run = lambda name, args, kwargs: taken.add(name) or True
    nx.config.backend_priority.algos = nx.config.backend_priority.generators = ["netogeny"]
    nx.config.cache_converted_graphs = False


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(
        f"never taken: {sorted({*info.MEASURES, *info.CENTRALITIES, *info.GENERATORS} - taken)}"
    )
