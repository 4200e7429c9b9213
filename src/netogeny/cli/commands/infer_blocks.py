from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, Source, load


def infer_blocks(
    source: Source,
    /,
    *,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Find nested blocks of nodes that link alike: communities, cores or sides.

    The number of blocks is the one that describes the network most briefly. A table saved with
    --output has each node's block at every level.

    Example: netogeny infer-blocks example:les-miserables -o blocks.csv
    """
    from netogeny.blockmodel import inference

    common.emit(inference.infer_blocks(load(source, reading, common), rng=common.rng), output)
