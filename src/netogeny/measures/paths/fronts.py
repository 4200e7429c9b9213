"""The arcs that leave the front of a search, as one flat list.

In a sparse network the processor cannot foresee where each node's short list of neighbours ends,
and a wrong guess costs as much as several arcs. So the arcs of many nodes are first written out, a
vector at a time, and one loop with no branch then follows them all.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from netogeny.core.kernel import inlined, kernel
from netogeny.core.types import Array, Int64s

# The arcs that one vector holds, and those that are listed at a time: they stay in the first cache.
_RUN, _ENOUGH = 16, 1024


def arc_list(n: int) -> Array:
    """Allocate what `list_arcs` writes to, in a graph of `n` nodes."""
    return np.empty((2, _ENOUGH + n + _RUN), np.uint32)


@inlined
@kernel
def list_arcs(
    indptr: Int64s, front: Array, first: Any, stop: int | np.int64, listed: Array
) -> tuple[Any, np.uint64]:
    """List the arcs from the first few of ``front[first:stop]``; give the next `first` and a count.

    Row 0 of `listed` takes the places of the arcs in the neighbour lists, and row 1 the places of
    their tails in `front`.
    """
    count = 0
    while first < stop and count < _ENOUGH:
        v = np.uint64(np.uint32(front[np.uint64(first)]))
        begin, done = indptr[v], 0
        degree = indptr[v + np.uint64(1)] - begin
        while True:
            _write_run(listed, count + done, begin + done, 1)
            _write_run(listed, listed.shape[1] + count + done, first, 0)
            done += _RUN
            if done >= degree:
                break
        first, count = first + 1, count + degree
    return first, np.uint64(count)


@intrinsic
def _write_run(typing: Any, items: Any, place: Any, first: Any, step: Any) -> Any:
    """Write `first`, ``first + step`` and so on to `_RUN` flat items of a uint32 array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        run = ir.VectorType(ir.IntType(32), _RUN)
        singles = (builder.insert_element(run(None), x, run.element(0)) for x in arguments[2:])
        firsts, steps = (builder.shuffle_vector(one, one, run(None)) for one in singles)
        values = builder.add(firsts, builder.mul(steps, run(list(range(_RUN)))))
        address = builder.bitcast(builder.gep(data, [arguments[1]]), run.as_pointer())
        builder.store(values, address, align=4)
        return context.get_dummy_value()

    return types.void(items, types.intp, types.uint32, types.uint32), generate
