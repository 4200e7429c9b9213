"""What many searches know about one node, as one value in a kernel.

Each search has a *lane* of the value: one of 512 bits, or one of 32 floats. Numba does not
vectorise a loop over so short a row, so this module speaks to LLVM directly, which picks the widest
instructions that the processor has.

Values are loaded from the rows of a C-ordered array, of shape (n, 8) and type uint64 for bits and
(n, 32) and float64 for floats. The same kernel serves fewer searches in less memory if it is given
128 bits a row, as shape (n, 4) and type uint32, or a single float a row, as shape (n,).

Bits take ``|``, ``&``, ``^`` and ``==``. Floats take ``+``, ``*`` and ``/``, and also ``<`` and
``>``, which give a *mask*: an integer whose bit i stands for lane i. A plain number stands for
itself in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from netogeny.core.kernel import inlined, kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats

LANES = 512
"""Searches in a batch of bits: those of one cache line."""
FEW_LANES = 128
"""Searches in a small batch of bits, whose rows fit in the cache four times as well."""
WIDTH = 32
"""Searches in a batch of floats. More share more work, but fewer of their rows fit in the cache."""

_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, item: Any, count: int) -> None:
        self.item, self.count = item, count
        super().__init__(f"Lanes({count} x {item})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        item = manager.lookup(kind.item).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, kind.count))


def lane_rows(count: int, lanes: int = LANES) -> Array:
    """Allocate `count` rows of `LANES` or `FEW_LANES` cleared bits, each within one cache line."""
    size = count * lanes // 64
    words = np.zeros(size + 7, np.uint64)
    skip = -words.ctypes.data % 64 // 8
    rows = words[skip : skip + size].reshape(count, lanes // 64)
    return rows if lanes == LANES else rows.view(np.uint32)


def float_rows(count: int) -> Floats:
    """Allocate `count` rows of zeros, each of which starts a cache line."""
    return lane_rows(count * WIDTH // 8).view(np.float64).reshape(count, WIDTH)


def _row_type(rows: Any) -> _Lanes:
    items = {types.uint64: LANES // 64, types.uint32: FEW_LANES // 32, types.float64: WIDTH}
    return _Lanes(rows.dtype, 1 if rows.ndim == 1 else items[rows.dtype])


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.get_value_type(_row_type(signature.args[0]))
    return builder.gep(builder.bitcast(data, row.as_pointer()), [arguments[1]])


def _lanes_among(*kinds: Any) -> _Lanes | None:
    return next((kind for kind in kinds if isinstance(kind, _Lanes)), None)


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Any) -> Any:
    """Put a plain number in every lane, and leave a row of lanes as it is."""
    if kind == lanes:
        return value
    number = context.cast(builder, value, kind, lanes.item)
    first = builder.insert_element(context.get_value_type(lanes)(None), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, lanes.count)(None))


def _define(symbol: Callable[..., Any], build: Callable[..., Any], returns: Any = None) -> None:
    """Teach Numba an operator on lanes. It gives lanes too, unless it `returns` another type."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, given = _lanes_among(*signature.args), zip(arguments, signature.args, strict=True)
        return build(builder, *(_spread(context, builder, *each, lanes) for each in given))

    def result(a: Any, b: Any) -> Any:
        return (lanes := _lanes_among(a, b)) and (returns or lanes)

    type_callable(symbol)(lambda context: result)
    for kinds in (_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes):
        lower_builtin(symbol, *kinds)(generate)


def _below(builder: Any, a: Any, b: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(a.type.count))
    return builder.zext(mask, _INDEX)


def _equal(builder: Any, a: Any, b: Any) -> Any:
    same = builder.bitcast(builder.icmp_unsigned("==", a, b), ir.IntType(a.type.count))
    return builder.icmp_unsigned("==", same, same.type(-1))


_define(operator.or_, ir.IRBuilder.or_)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.eq, _equal, types.boolean)
_define(operator.add, ir.IRBuilder.fadd)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
_define(operator.lt, _below, types.uint32)
_define(operator.gt, lambda builder, a, b: _below(builder, b, a), types.uint32)


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    """Give the lanes of ``rows[row]``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, arguments), align=8)

    return _row_type(rows)(rows, types.intp), generate


@intrinsic
def store(typing: Any, rows: Any, row: Any, value: Any) -> Any:
    """Set the lanes of ``rows[row]``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _spread(context, builder, arguments[2], value, _row_type(rows))
        builder.store(lanes, _row_address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.void(rows, types.intp, value), generate


@inlined
@kernel
def fetch(rows: Floats, row: int) -> None:
    """Start loading a row of floats, one cache line of eight at a time."""
    width = 1 if rows.ndim == 1 else WIDTH
    for column in range(0, width, 8):
        prefetch(rows, width * np.int64(row) + column)


@intrinsic
def where(typing: Any, mask: Any, a: Any, b: Any) -> Any:
    """Take `a` in the lanes of `mask`, and `b` in the others. Two numbers make `WIDTH` lanes."""
    lanes = _lanes_among(a, b) or _Lanes(types.float64, WIDTH)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.trunc(arguments[0], ir.IntType(lanes.count))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), lanes.count))
        given = zip(arguments[1:], (a, b), strict=True)
        return builder.select(flags, *(_spread(context, builder, *each, lanes) for each in given))

    return lanes(types.uint32, a, b), generate


def _reduction(combine: Callable[..., Any]) -> Callable[..., Any]:
    """Combine the two halves of a row until one lane is left, so every processor rounds alike."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values,) = arguments
        while half := values.type.count // 2:
            halves = (ir.VectorType(_INDEX, half)(list(range(i, i + half))) for i in (0, half))
            values = combine(builder, *(builder.shuffle_vector(values, values, h) for h in halves))
        return builder.extract_element(values, _INDEX(0))

    return generate


@intrinsic
def total(typing: Any, values: Any) -> Any:
    """Add up the lanes of floats."""
    return types.float64(values), _reduction(ir.IRBuilder.fadd)


@intrinsic
def least(typing: Any, values: Any) -> Any:
    """Give the least of the lanes of floats."""

    def lesser(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), a, b)

    return types.float64(values), _reduction(lesser)


@intrinsic
def count(typing: Any, bits: Any) -> Any:
    """Count the lanes of bits that are set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(arguments[0].type, [arguments[0].type])
        name = f"llvm.ctpop.v{bits.count}i{bits.item.bitwidth}"
        counts = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
        found = _reduction(ir.IRBuilder.add)(context, builder, signature, [counts])
        return builder.zext(found, ir.IntType(64))

    return types.int64(bits), generate
