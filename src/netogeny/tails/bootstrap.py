"""Resamples of a fit, drawn as histograms and in batches, each refitted as the data were."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from netogeny.core.limits import require_memory
from netogeny.core.parallel import parallel_map
from netogeny.core.types import Floats, Int64s
from netogeny.tails.power_law import PowerLaw
from netogeny.tails.sample import Sample
from netogeny.tails.search import best_fits

# Cells of histograms: in a batch that stays in the cache, in all default resamples (about a
# second), and in one synthetic tail before its rarer values are drawn singly.
_CELLS_A_BATCH, _CELLS_BY_DEFAULT, _MOST_CELLS = 2**15, 3e7, 2**20


@dataclass(frozen=True)
class Bootstrap:
    """The two bootstraps of `law`, fitted to `sample` with a free xmin unless `xmin` is set."""

    sample: Sample
    law: PowerLaw
    min_tail: int
    xmin: float | None
    executor: Executor | None

    def affordable(self) -> int:
        """1,000 resamples, or down to 100 where there are very many distinct values."""
        cells = max(len(self.sample.values), self._synthetic_cells()[2])
        return 100 * int(np.clip(_CELLS_BY_DEFAULT / cells / 100, 1, 10))

    def p_value(self, ks: float, resamples: int, rng: np.random.Generator) -> float:
        """The share of samples from the fitted law that fit no better than the data."""
        values, beyond, cells = self._synthetic_cells()
        require_memory(64 * cells, f"resampling a tail of {cells:,.0f} distinct values")
        body = self.sample.counts[self.sample.values < self.law.xmin]
        shares = np.append(self.law.pmf(values[len(body) :]), self.law.ccdf(beyond.xmin))
        tail = (self.sample.n - body.sum()) * shares
        # Counts often tie with the data exactly, and a tie is as extreme.
        refit = partial(self._refit(), below=ks * (1 - 1e-9))
        task = partial(_synthetic, refit, values, body, tail, beyond, self.sample.n)
        fits = self._run(task, cells, resamples, rng, "Testing the power law")
        return (1 + int(np.isnan(fits[:, 3]).sum())) / (1 + resamples)

    def refits(self, resamples: int, rng: np.random.Generator) -> Floats:
        """Rows of xmin, alpha, tail size and distance, for resamples of the data themselves."""
        task = partial(_resampled, self._refit(), self.sample.values, self.sample.counts)
        return self._run(task, len(self.sample.values), resamples, rng, "Resampling the tail")

    def _refit(self) -> Callable[..., Floats]:
        return partial(
            best_fits,
            discrete=self.sample.discrete,
            min_tail=self.min_tail,
            xmin=self.xmin,
            xmax=self.law.xmax,
        )

    def _synthetic_cells(self) -> tuple[Floats, PowerLaw, float]:
        """Values drawn as counts, the law of the rarer ones drawn singly, and the work in all."""
        law, values = self.law, self.sample.values
        values = values[values < law.xmin]
        n_tail = int(self.sample.counts[len(values) :].sum())
        if law.discrete:
            expected_once = law.xmin * max(1, n_tail * float(law.pmf(law.xmin))) ** (
                1 / max(law.alpha, 1)
            )
            common = min(math.ceil(expected_once - law.xmin), _MOST_CELLS, law.xmax - law.xmin)
            values = np.append(values, law.xmin + np.arange(common, dtype=float))
            law = replace(law, xmin=law.xmin + common)
        singly = n_tail * float(self.law.ccdf(law.xmin)) if law.xmin < law.xmax else 1
        return values, law, len(values) + singly

    def _run(
        self,
        task: Callable[[tuple[int, np.random.Generator]], Floats],
        cells: float,
        resamples: int,
        rng: np.random.Generator,
        label: str,
    ) -> Floats:
        rows = max(1, int(_CELLS_A_BATCH / cells))
        sizes = [min(rows, resamples - done) for done in range(0, resamples, rows)]
        batches = zip(sizes, rng.spawn(len(sizes)), strict=True)
        return np.concatenate(parallel_map(task, batches, executor=self.executor, label=label))


def _resampled(
    refit: Callable[..., Floats],
    values: Floats,
    counts: Int64s,
    batch: tuple[int, np.random.Generator],
) -> Floats:
    rows, rng = batch
    return refit(values, _redrawn(counts, np.full(rows, counts.sum()), rng))


def _synthetic(
    refit: Callable[..., Floats],
    values: Floats,
    body: Int64s,
    tail: Floats,
    beyond: PowerLaw,
    n: int,
    batch: tuple[int, np.random.Generator],
) -> Floats:
    """Draw from the data below xmin and from the law above it; `tail` holds expected counts."""
    rows, rng = batch
    in_body = rng.binomial(n, body.sum() / n, rows)
    drawn = rng.multinomial(n - in_body, tail / tail.sum())
    if beyond.xmin == beyond.xmax:  # Only the bound is left, which is one more cell.
        counts = np.hstack([_redrawn(body, in_body, rng), drawn])
        return refit(np.append(values, beyond.xmax), counts)
    rare = drawn[:, -1]
    extras = np.full((rows, rare.max()), np.inf)
    extras[np.arange(rare.max()) < rare[:, None]] = beyond.sample(int(rare.sum()), rng=rng)
    extras.sort(axis=1)
    return refit(values, np.hstack([_redrawn(body, in_body, rng), drawn[:, :-1]]), extras)


def _redrawn(counts: Int64s, sizes: Int64s, rng: np.random.Generator) -> Int64s:
    """Histograms of `sizes` draws with replacement."""
    total, cells = int(counts.sum()), len(counts)
    if not cells:
        return np.empty((len(sizes), 0), np.int64)
    if total > 4 * cells:
        return rng.multinomial(sizes, counts / total)
    # With few ties, a draw for each value is cheaper than a binomial for each cell.
    drawn = rng.integers(total, size=sizes.sum())
    if total > cells:
        drawn = np.repeat(np.arange(cells), counts)[drawn]
    drawn += np.repeat(np.arange(len(sizes)) * cells, sizes)
    return np.bincount(drawn, minlength=len(sizes) * cells).reshape(-1, cells)
