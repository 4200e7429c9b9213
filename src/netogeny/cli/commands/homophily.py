from typing import Literal

from netogeny.cli.common import Common, Count, KeepOption, Output
from netogeny.cli.source import Reading, Source, load


def homophily(
    source: Source,
    /,
    *,
    attribute: str | None = None,
    kind: Literal["categorical", "numeric"] | None = None,
    keep: KeepOption = None,
    permutations: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Test whether linked nodes are alike in an attribute.

    Example: netogeny homophily friends.csv --nodes people.csv --attribute school

    Parameters
    ----------
    attribute
        The node attribute to test. It may be left out if there is only one worth testing.
    kind
        How to take the values. By default text and whole numbers like codes are categories.
    permutations
        Random networks to draw. The default is 199, fewer on a large network.
    """
    from netogeny.structure.homophily import homophily as test

    graph = load(source, reading, common)
    result = test(graph, attribute, kind=kind, keep=keep, permutations=permutations, rng=common.rng)
    common.emit(result, output)
