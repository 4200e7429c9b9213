from pathlib import Path

from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, load


def atlas(
    *more: Path,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Build an atlas from your own networks, each of the kind that its folder is named after.

    With no files, show the atlas that is shipped. Saved as .csv, an atlas serves classify --atlas.

    Example: netogeny atlas patients/*.csv controls/*.csv -o atlas.csv

    Parameters
    ----------
    more
        The files of the networks.
    """
    from netogeny.atlas.collection import as_atlas, build_atlas

    if not more:
        common.emit(as_atlas(None), output)
        return
    networks = {str(path): load(str(path), reading, common) for path in more}
    kinds = [Path(name).absolute().parent.name for name in networks]
    common.data_notes.clear()
    common.emit(build_atlas(networks, kinds, rng=common.rng), output)
