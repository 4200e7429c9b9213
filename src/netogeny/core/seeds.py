"""What `rng=` takes."""

import numpy as np

from netogeny.core.types import Seed


def as_generator(rng: Seed) -> np.random.Generator:
    """Give a generator that can spawn streams for replicates. A generator is given back."""
    if isinstance(rng, np.random.Generator):
        return rng
    if isinstance(rng, np.random.RandomState):  # It cannot spawn, so it draws a seed.
        return np.random.default_rng(rng.randint(2**32, size=4, dtype=np.uint32))
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a whole number from 0 up, a NumPy generator or None; got {rng!r}"
        ) from None


def as_seed(rng: Seed) -> int:
    """Give one whole number that a result can report. A whole number is given back."""
    generator = as_generator(rng)
    return int(rng if isinstance(rng, int | np.integer) else generator.integers(10**9))
