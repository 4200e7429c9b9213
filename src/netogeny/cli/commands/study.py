from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import SOME_FAILED, Common, Count


def study(
    file: str,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    dry_run: bool = False,
    replicates: Count | None = None,
    scheduler: str | None = None,
    no_report: bool = False,
    common: Common = Common(),
) -> int:
    """Run models over a grid of parameters, into a folder of tables and a report.

    The same command goes on after an interruption, and computes only what is new after values or
    replicates are added. The exit status is 1 if any cell failed.

    Example: netogeny study growth -o results

    Parameters
    ----------
    file
        A TOML study file, or a built-in study: growth, random-graphs.
    output
        The folder for the results: new, empty, or holding part of this study.
    dry_run
        Only check the study, and list its cells with their estimated time and memory.
    replicates
        Samples of each setting, in place of the number at the top of the file.
    scheduler
        Run on the Dask cluster at this address, such as tcp://host:8786.
    no_report
        Write the tables, but not report.html.
    """
    from netogeny.studies.cost import plan_study
    from netogeny.studies.execution.workers import cluster
    from netogeny.studies.running import USUAL_WORKERS, run_study

    changes = {"seed": common.seed, "replicates": replicates}
    if dry_run:
        common.emit(plan_study(file, output, **changes))
        return 0
    if output is None:
        raise ValueError("a study needs a folder for its results: add -o FOLDER, or --dry-run")
    with ExitStack() as stack:
        executor = workers = None
        if scheduler is not None:
            executor, threads = stack.enter_context(cluster(scheduler))
            workers = max(threads, USUAL_WORKERS)
            if not threads:
                common.notice(f"Waiting for workers to join {scheduler}")
        results = run_study(
            file, output, executor=executor, workers=workers, report=not no_report, **changes
        )
    common.seed = results.seed
    common.emit(results)
    written = output if no_report else output / "report.html"
    common.notice(f"Ran {results.computed:,} of {results.cells:,} cells. Wrote {written}")
    return SOME_FAILED if results.failures.height else 0
