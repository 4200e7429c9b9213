import json

from netogeny.cli.common import Common


def compile(*, common: Common = Common()) -> None:
    """Compile every kernel now, so that no later command has to.

    Run it once after installing, or while building a container image. The kernels go to the
    folder that NETOGENY_CACHE names, which may then be made read-only.

    Example: netogeny compile
    """
    import os

    from netogeny.cli.precompile import signatures, start_compiling
    from netogeny.core.kernel_cache import cache_folder
    from netogeny.core.parallel import thread_count

    folder, processes = cache_folder(), min(thread_count(), 8)
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} cannot be written to; set NETOGENY_CACHE to another folder")
    count = sum(map(len, signatures().values()))
    common.notice(f"Compiling {count} kernels. It takes a minute or two.")
    for process in [start_compiling("all", first, processes) for first in range(processes)]:
        errors = process.communicate()[1].decode(errors="replace")
        if process.returncode:
            raise RuntimeError(f"a kernel did not compile:\n{errors}")
    done = {"kernels": count, "folder": str(folder)}
    print(json.dumps(done) if common.json else f"All {count} kernels are in {folder}")
