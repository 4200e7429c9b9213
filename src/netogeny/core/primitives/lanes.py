"""512 bits as one value in a kernel: a cache line in memory, and vector registers in the CPU.

Numba does not vectorise a loop over eight words, so these speak to LLVM directly, which picks
the widest instructions that the processor has. Rows live in a C-ordered (n, 8) uint64 array.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from netogeny.core.types import Array

# Searches run at once: the bits of one cache line.
LANES = 512

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, 8)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def lane_rows(count: int) -> Array:
    """Allocate `count` cleared rows, each within one cache line."""
    words = np.zeros(8 * count + 7, np.uint64)
    skip = -words.ctypes.data % 64 // 8
    return words[skip : skip + 8 * count].reshape(count, 8)


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])


def _call(builder: Any, name: str, returns: Any, value: Any) -> Any:
    kind = ir.FunctionType(returns, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [value])


def _emit(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, arguments: build(builder, *arguments)


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, arguments), align=8)

    return _lanes(rows, types.intp), generate


@intrinsic
def store(typing: Any, rows: Any, row: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(rows, types.intp, _lanes), generate


@intrinsic
def union(typing: Any, a: Any, b: Any) -> Any:
    return _lanes(_lanes, _lanes), _emit(lambda builder, a, b: builder.or_(a, b))


@intrinsic
def common(typing: Any, a: Any, b: Any) -> Any:
    return _lanes(_lanes, _lanes), _emit(lambda builder, a, b: builder.and_(a, b))


@intrinsic
def difference(typing: Any, a: Any, b: Any) -> Any:
    """The lanes set in exactly one of `a` and `b`."""
    return _lanes(_lanes, _lanes), _emit(lambda builder, a, b: builder.xor(a, b))


@intrinsic
def equal(typing: Any, a: Any, b: Any) -> Any:
    def build(builder: Any, a: Any, b: Any) -> Any:
        same = builder.bitcast(builder.icmp_unsigned("==", a, b), ir.IntType(8))
        return builder.icmp_unsigned("==", same, same.type(255))

    return types.boolean(_lanes, _lanes), _emit(build)


@intrinsic
def count(typing: Any, bits: Any) -> Any:
    def build(builder: Any, bits: Any) -> Any:
        counts = _call(builder, "llvm.ctpop.v8i64", _VECTOR, bits)
        return _call(builder, "llvm.vector.reduce.add.v8i64", _WORD, counts)

    return types.int64(_lanes), _emit(build)
