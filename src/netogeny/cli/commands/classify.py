from pathlib import Path

from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, Source, load


def classify(
    source: Source,
    /,
    *,
    atlas: Path | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Say which kinds of real network this one resembles.

    Example: netogeny classify roads.csv -o map.pdf

    Parameters
    ----------
    atlas
        Your own atlas, from netogeny atlas, in place of the one that is shipped.
    """
    from netogeny.atlas import classification

    graph = load(source, reading, common)
    common.emit(classification.classify(graph, atlas=atlas, rng=common.rng), output)
