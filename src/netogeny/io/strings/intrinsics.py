"""Processor instructions for parsing, which Numba does not expose. Only kernels can call them.

A load or store touches bytes beyond the one that it is given, so its array needs `SLACK` spare
bytes at the end. Words are little-endian: the first byte is the lowest.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = SLACK = 64
"""The bytes that `places_of` looks at: one for each bit of a word."""

# Kernels freeze these two, and their cache follows this module.
SIZE_BITS = 24
"""A span is one integer: its start, above this many bits of size. An empty text's span is 0."""
MAX_SIZE = 2**SIZE_BITS - 1
"""The limit on the bytes of one text."""

_BYTE, _WORD = ir.IntType(8), ir.IntType(64)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """Point at a value of type `kind` in the array and at the place that the arguments give."""
    array, at = context.make_array(signature.args[0])(context, builder, arguments[0]), arguments[1]
    if context.enable_boundscheck:
        for offset in (0, context.get_abi_sizeof(kind) - 1):
            cgutils.do_boundscheck(context, builder, builder.add(at, at.type(offset)), array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), kind.as_pointer())


@intrinsic
def load_word(typing: Any, data: Any, at: Any) -> Any:
    """Give the 8 bytes from `at` as one word."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments, _WORD), align=1)

    return types.uint64(data, types.intp), generate


@intrinsic
def store_word(typing: Any, data: Any, at: Any, word: Any) -> Any:
    """Put a word in the 8 bytes from `at`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, _WORD)
        builder.store(arguments[2], pointer, align=1)
        return context.get_dummy_value()

    return types.void(data, types.intp, types.uint64), generate


@intrinsic
def places_of(typing: Any, data: Any, at: Any, byte: Any) -> Any:
    """Give a word whose bit i is set if ``data[at + i]`` is `byte`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = ir.VectorType(_BYTE, BLOCK)
        given = builder.load(_pointer(context, builder, signature, arguments, block), align=1)
        one = builder.insert_element(block(None), arguments[2], ir.IntType(32)(0))
        sought = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), BLOCK)(None))
        return builder.bitcast(builder.icmp_unsigned("==", given, sought), _WORD)

    return types.uint64(data, types.intp, types.uint8), generate


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """Give ``a * b + c``, rounded only once."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(types.float64, types.float64, types.float64), generate
