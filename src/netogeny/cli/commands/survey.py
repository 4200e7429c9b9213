from contextlib import ExitStack
from pathlib import Path

from netogeny.cli.common import SOME_FAILED, Common, Count, Output
from netogeny.cli.source import Reading


def survey(
    *more: str,
    groups: Path | None = None,
    basic: bool = False,
    samples: Count | None = None,
    scheduler: str | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> int:
    """Measure many networks into one table, and test how their groups differ.

    With -o, the same command goes on after an interruption. The exit status is 1 if any network
    could not be read or measured.

    Example: netogeny survey scans/ --groups patients.csv -o survey.csv

    Parameters
    ----------
    more
        Files, folders or patterns.
    groups
        A table of two columns: a file's name, and its group.
    basic
        Take only the measures and their nulls, which is much faster.
    samples
        Rewired copies of each network. The default is 19, and fewer for a large one.
    scheduler
        Run on the Dask cluster at this address, such as tcp://host:8786.
    """
    from netogeny.studies.execution.workers import cluster
    from netogeny.surveys import running
    from netogeny.surveys.inputs import named_networks

    checkpoint = output and output.with_name(f".{output.name}.unfinished")
    files = dict(named_networks(more, [groups]))
    if output and any(output.resolve() == path.resolve() for path in files.values()):
        raise ValueError(f"{output} is among the files to survey; write to another folder")
    with ExitStack() as stack:
        found = running.survey(
            files,
            groups,
            basic=basic,
            samples=samples,
            reading=reading.network_options(),
            checkpoint=checkpoint,
            executor=stack.enter_context(cluster(scheduler))[0] if scheduler else None,
            rng=common.seed,
        )
    common.seed = found.seed
    common.emit(found, output)
    if checkpoint:
        checkpoint.unlink()
    return SOME_FAILED if found.failures.height else 0
