from pathlib import Path
from typing import Literal

from netogeny.cli.common import TABLES, Common, Count, Output, check_output
from netogeny.cli.source import Reading, Source, load


def links(
    source: Source,
    /,
    *,
    holdout: float = 0.1,
    split: Literal["latest", "random"] | None = None,
    top: Count = 100,
    missing: Count = 20,
    save_missing: Path | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Hide some edges, test which rule finds them, and list the likeliest missing links.

    Example: netogeny links example:les-miserables --missing 10

    Parameters
    ----------
    holdout
        The share of edges to hide.
    split
        Which edges to hide. The default is the latest, if edges have times.
    top
        How many of the highest-scoring pairs precision counts.
    missing
        How many likely links to list.
    save_missing
        Save those links as a table (.csv, .tsv, .parquet, .xlsx).
    """
    from netogeny.io.writing import write_table
    from netogeny.links.prediction import predict_links

    check_output(save_missing, TABLES)
    graph = load(source, reading, common)
    result = predict_links(
        graph, holdout=holdout, split=split, top=top, missing=missing, rng=common.rng
    )
    if save_missing is not None:
        write_table(result.missing, save_missing)
    common.emit(result, output)
