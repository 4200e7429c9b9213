"""Chances of kinds from traits, by a discriminant that suits a few examples of each kind."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from netogeny.core.types import Floats, Int64s

# Correlations between traits are shrunk this far towards 0, and each example this far towards the
# mean of its kind. Results on the shipped atlas change little from 0.2 to 0.9 in either.
_SHRINKAGE = 0.5
# Added to each trait's variance, so that one that does not vary in an atlas cannot decide alone.
_LEAST_VARIANCE = 1e-4
# How fast a kernel falls off. From 10 to 40, the shipped atlas ranks its kinds about equally well.
_KERNEL_POWER = 15


@dataclass(frozen=True)
class Discriminant:
    """Examples in a space whose unit is the variation within a kind.

    A kind's score is a sum of heavy-tailed kernels round its `centres`, so a kind may have several
    forms and one odd trait cannot veto it. `whitening` takes traits into the space.
    """

    whitening: Floats
    means: Floats
    centres: Floats
    kinds: Int64s

    @classmethod
    def fit(cls, traits: Floats, kinds: Int64s, count: int) -> Self:
        """Learn from a row of traits for each example, whose kind is a number below `count`."""
        members = kinds == np.arange(count)[:, None]
        means = members @ traits / np.maximum(members.sum(axis=1, keepdims=True), 1)
        residuals = traits - means[kinds]
        within = residuals.T @ residuals / max(len(kinds) - len(set(kinds)), 1)
        within = (1 - _SHRINKAGE) * within + np.diag(
            _SHRINKAGE * within.diagonal() + _LEAST_VARIANCE
        )
        whitening = np.linalg.cholesky(np.linalg.inv(within))
        return cls(whitening, means, traits - _SHRINKAGE * residuals, kinds)

    def distances(self, traits: Floats, others: Floats) -> Floats:
        """The root mean square distance, in that space, from one network to each of others."""
        return np.sqrt(np.mean(((others - traits) @ self.whitening) ** 2, axis=1))

    def chances(self, traits: Floats, sharpness: float) -> Floats:
        """The chance of each kind, in proportion to its score raised to the power `sharpness`."""
        log_kernels = -_KERNEL_POWER * np.log1p(self.distances(traits, self.centres) ** 2)
        scores = np.bincount(self.kinds, np.exp(log_kernels - log_kernels.max()), len(self.means))
        return scores**sharpness / (scores**sharpness).sum()
