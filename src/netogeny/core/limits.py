"""What is too large to try, refused before the work starts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from netogeny.core.errors import TooLargeError

# Nodes and edges are numbered with 32-bit integers.
MAX_NODES = 2**31 - 1
MAX_EDGES = 2**31 - 1

# An edge array, the sort keys of both its directions, and the adjacency made from them.
_BYTES_PER_EDGE = 32
_BYTES_PER_NODE = 32
# Any machine has this many bytes free, so smaller jobs need not ask the operating system.
_ALWAYS_FITS = 2**27

_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By controller (none in cgroup version 2): the files of the quota and of its use, and the entry
# for the cached files, which count as use but are given up on demand.
_QUOTA_FILES = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


def require_memory(size: float, what: str) -> None:
    """Refuse `what` unless `size` bytes are free."""
    if size > _ALWAYS_FITS and size > (free := free_memory()):
        raise TooLargeError(
            f"{what} needs about {size / 1e9:,.1f} GB of memory, but {free / 1e9:,.1f} GB is free"
        )


def how_many_fit(size: float, wanted: int) -> int:
    """Say how many of `wanted` tasks of `size` bytes to run at once: at least one."""
    return (
        wanted
        if size * wanted <= _ALWAYS_FITS
        else max(1, min(wanted, int(free_memory() / size / 2)))
    )


def graph_bytes(nodes: float, edges: float) -> float:
    """Estimate the peak memory of building a graph and its adjacency."""
    return _BYTES_PER_NODE * nodes + _BYTES_PER_EDGE * edges


def require_graph_fits(nodes: float, edges: float, what: str = "the graph") -> None:
    """Refuse a graph that is past the limits or too large to hold and measure."""
    sized = f"{what}, with {nodes:,.0f} nodes and about {edges:,.0f} edges,"
    require_memory(graph_bytes(nodes, edges), sized)
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise TooLargeError(f"{sized} is past the limit of {MAX_NODES:,} nodes or edges")


def free_memory() -> int:
    """Bytes that this process can still take, within a container's quota and any ulimit."""
    import psutil

    free = min([int(psutil.virtual_memory().available), *_left_of_quotas()])
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap != psutil.RLIM_INFINITY:
            free = min(free, max(0, cap - process.memory_info().vms))
    return free


def _left_of_quotas() -> Iterator[int]:
    """Give the bytes left in each Linux control group that holds this process and has a quota."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _QUOTA_FILES:
            continue
        quota, used, cached = _QUOTA_FILES[controller]
        own = Path(path.lstrip("/"))
        for folder in (_CGROUPS / controller / group for group in (own, *own.parents)):
            with suppress(OSError, ValueError):  # The group is not visible, or its quota is "max".
                left = int((folder / quota).read_text()) - int((folder / used).read_text())
                stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield max(left + int(stats.get(cached, 0)), 0)
