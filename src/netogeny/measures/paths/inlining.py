"""A decorator for the small kernels that hot loops call."""

from typing import Any, cast

from netogeny.core.kernel import F, no_refcounts


def inlined(compiled: F) -> F:
    """Copy a small kernel that allocates nothing into its callers.

    LLVM does so by itself only for the smallest, and a call passes seven values for each array.
    """
    cast(Any, compiled).targetoptions["forceinline"] = True
    return no_refcounts(compiled)
