from netogeny.cli.common import Common, Output
from netogeny.cli.source import Reading, Source, load


def inspect(
    source: Source,
    /,
    *,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Show how a file is read: its first rows, their roles, and what is merged or dropped.

    Example: netogeny inspect example:karate
    """
    from netogeny.io.inspection import inspect

    common.emit(inspect(load(source, reading, common)), output)
