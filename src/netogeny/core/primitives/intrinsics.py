"""Processor instructions that Numba does not expose. They can be called from kernels only."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading flat item `index` of a C-ordered array. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


@intrinsic
def popcount(typing: Any, bits: Any) -> Any:
    """Count the set bits of a 64-bit word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    """Give the position of the lowest set bit of a 64-bit word, or 64 if it has none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


@intrinsic
def shared_items(
    typing: Any, items: Any, first: Any, first_count: Any, second: Any, second_count: Any
) -> Any:
    """Compare two runs of a uint32 array, up to 8 items of each, in a few vector instructions.

    Bit i of the result is set if item i of the first run is in the second, which is not empty.
    The array must reach 8 items past the start of each run.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        eight = ir.VectorType(ir.IntType(32), 8)

        def repeated(vector: Any, place: int) -> Any:
            return builder.shuffle_vector(vector, vector, eight([place] * 8))

        def run(start: Any, count: Any) -> tuple[Any, Any]:
            address = builder.bitcast(builder.gep(data, [start]), eight.as_pointer())
            stop = repeated(builder.insert_element(eight(None), count, ir.IntType(32)(0)), 0)
            within = builder.icmp_unsigned("<", eight(list(range(8))), stop)
            return builder.load(address, align=4), within

        (sought, wanted), (others, real) = run(*arguments[1:3]), run(*arguments[3:5])
        others = builder.select(real, others, repeated(others, 0))
        equal = (builder.icmp_unsigned("==", sought, repeated(others, i)) for i in range(8))
        found = builder.and_(reduce(builder.or_, equal), wanted)
        return builder.zext(builder.bitcast(found, ir.IntType(8)), ir.IntType(64))

    return types.uint64(items, types.intp, types.uint32, types.intp, types.uint32), generate
