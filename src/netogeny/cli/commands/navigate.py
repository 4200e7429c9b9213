from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def navigate(
    source: Source,
    /,
    *,
    positions: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    pairs: Count | None = None,
    keep: KeepOption = None,
    samples: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Count the steps that it takes to find a node when only its neighbours can be seen.

    Example: netogeny navigate roads.csv --nodes towns.csv --positions east north

    Parameters
    ----------
    positions
        The node attributes with coordinates. The default is longitude and latitude, or x and y.
    pairs
        Searches in each network. The default is 500, or fewer on a large one.
    samples
        Random networks to draw. The default is 19, or fewer on a large network.
    """
    from netogeny.navigation.search import navigate as search

    graph = load(source, reading, common)
    result = search(
        graph, positions=positions, pairs=pairs, keep=keep or (), samples=samples, rng=common.rng
    )
    common.emit(result, output)
