"""32 floats as one value in a kernel: what 32 searches know about one node.

As in `lanes`, these functions speak to LLVM directly, which picks the widest vector
instructions that the processor has. Rows live in a C-ordered (n, 32) float64 array. A *mask* is a
32-bit integer whose bit i stands for lane i.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from netogeny.core.kernel import inlined, kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.primitives.lanes import lane_rows
from netogeny.core.types import Floats

WIDTH = 32
"""Searches in a batch. More share more work, but fewer of their rows fit in the cache."""

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_FLAGS = ir.VectorType(ir.IntType(1), WIDTH)
_INDEX = ir.IntType(32)


class _FloatLanesType(types.Type):
    pass


_floats = _FloatLanesType("FloatLanes")


@register_model(_FloatLanesType)
class _FloatLanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def float_rows(count: int) -> Floats:
    """Allocate `count` rows of zeros, each of which starts a cache line."""
    return lane_rows(count * WIDTH // 8).view(np.float64).reshape(count, WIDTH)


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])


def _emit(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, arguments: build(builder, *arguments)


def _lesser(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _reduced(builder: Any, combine: Callable[..., Any], values: Any) -> Any:
    """Combine the two halves until one lane is left, so every processor rounds alike."""
    while half := values.type.count // 2:
        halves = (ir.VectorType(_INDEX, half)(list(range(i, i + half))) for i in (0, half))
        values = combine(builder, *(builder.shuffle_vector(values, values, h) for h in halves))
    return builder.extract_element(values, _INDEX(0))


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, arguments), align=8)

    return _floats(rows, types.intp), generate


@intrinsic
def store(typing: Any, rows: Any, row: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(rows, types.intp, _floats), generate


@inlined
@kernel
def fetch(rows: Floats, row: int) -> None:
    """Start loading a row, one cache line of eight floats at a time."""
    for column in range(0, WIDTH, 8):
        prefetch(rows, WIDTH * np.int64(row) + column)


@intrinsic
def filled(typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def build(builder: Any, value: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), value, _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    return _floats(types.float64), _emit(build)


@intrinsic
def plus(typing: Any, a: Any, b: Any) -> Any:
    return _floats(_floats, _floats), _emit(ir.IRBuilder.fadd)


@intrinsic
def times(typing: Any, a: Any, b: Any) -> Any:
    return _floats(_floats, _floats), _emit(ir.IRBuilder.fmul)


@intrinsic
def over(typing: Any, a: Any, b: Any) -> Any:
    return _floats(_floats, _floats), _emit(ir.IRBuilder.fdiv)


@intrinsic
def below(typing: Any, a: Any, b: Any) -> Any:
    """The mask of the lanes in which `a` is less than `b`."""

    def build(builder: Any, a: Any, b: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))

    return types.uint32(_floats, _floats), _emit(build)


@intrinsic
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    """Take `a` in the lanes of `mask`, and `b` in the others."""

    def build(builder: Any, mask: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.bitcast(mask, _FLAGS), a, b)

    return _floats(types.uint32, _floats, _floats), _emit(build)


@intrinsic
def total(typing: Any, values: Any) -> Any:
    return types.float64(_floats), _emit(lambda b, values: _reduced(b, ir.IRBuilder.fadd, values))


@intrinsic
def least(typing: Any, values: Any) -> Any:
    return types.float64(_floats), _emit(lambda b, values: _reduced(b, _lesser, values))
