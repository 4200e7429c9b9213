"""The search for the xmin whose power law is nearest the data (Clauset, Shalizi and Newman).

The answer is that of trying every value, but few distances are measured in full. A candidate is
tried first at the witness, the value where the last one's gap was widest, and is dropped if the gap
there is no less than the best distance so far. Often so are its neighbours, all at once.

The kernels share `work`, whose rows hold each distinct value, its logarithm, the number of values
at or above it, and the sum of the logarithms of their ratios to it.
"""

import math

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats, Int64s
from netogeny.tails.zeta import exponent, power_sums

# How much finer each pass over the candidates, and each walk along a tail, is than the last. They
# were chosen by timing and change no result.
_REFINEMENT, _SHORTENING = 8, 16
# The least ratio of xmax to a chosen xmin. Any law fits the two or three counts just below xmax.
_LEAST_SPAN = 3


def best_fits(
    values: Floats,
    counts: Int64s,
    extras: Floats | None = None,
    *,
    discrete: bool,
    min_tail: int,
    xmin: float | None,
    xmax: float = math.inf,
    below: float = math.inf,
) -> Floats:
    """Fit each row of `counts`, giving rows of xmin, alpha, tail size and KS distance.

    A row of `extras` holds further values, ascending, above `values` and padded with infinity.
    With `below`, the search ends at the first distance under it. A row with no fit, or none
    under `below`, is NaN.
    """
    extras = np.empty((len(counts), 0)) if extras is None else extras
    fits = np.full((len(counts), 4), np.nan)
    work = np.empty((4, len(values) + extras.shape[1] + 1))
    logs = np.log(values), np.log(extras)
    fixed = float(xmin or 0)
    _fit_rows(
        values, counts, extras, *logs, discrete, min_tail, fixed, float(xmax), below, work, fits
    )
    return fits


@no_refcounts
@kernel
def _fit_rows(
    values: Floats,
    counts: Int64s,
    extras: Floats,
    value_logs: Floats,
    extra_logs: Floats,
    discrete: bool,
    min_tail: int,
    xmin: float,
    xmax: float,
    below: float,
    work: Floats,
    fits: Floats,
) -> None:
    x, log, above, log_sum = work[0], work[1], work[2], work[3]
    for row in range(len(counts)):
        # A fixed xmin is the one candidate, whether or not it was observed.
        size = 1 if xmin > 0 else 0
        x[0], log[0], above[0] = xmin, math.log(xmin), 0.0
        for j in range(len(values)):
            if values[j] > xmin:
                x[size], log[size], above[size] = values[j], value_logs[j], counts[row, j]
                size += counts[row, j] > 0
            elif values[j] == xmin:
                log[0], above[0] = value_logs[j], counts[row, j]
        for j in range(extras.shape[1]):
            if extras[row, j] == math.inf:
                break
            if size and extras[row, j] == x[size - 1]:
                above[size - 1] += 1
            else:
                x[size], log[size], above[size] = extras[row, j], extra_logs[row, j], 1.0
                size += 1
        candidates, seen, total = 0, 0.0, 0.0
        for j in range(size - 1, -1, -1):
            if seen:
                total += seen * (log[j + 1] - log[j])
            seen += above[j]
            above[j], log_sum[j] = seen, total
            wide = j == 0 or _LEAST_SPAN * x[j] <= xmax
            if not candidates and seen >= min_tail and total > 0 and wide:
                candidates = j + 1
        if xmin > 0:
            candidates = min(candidates, 1)
        _search(work, size, candidates, xmax, discrete, below, fits[row])


@no_refcounts
@kernel
def _search(
    work: Floats, size: int, candidates: int, xmax: float, discrete: bool, below: float, fit: Floats
) -> None:
    """Try candidates from coarse to fine, so that a good distance to beat is known early."""
    best, witness, coarsest = below, size - 1, 1
    while coarsest * _REFINEMENT**2 < candidates:
        coarsest *= _REFINEMENT
    stride = coarsest
    while stride:
        turn, daring = 0, 0.5
        while turn * stride < candidates:
            start, turn = turn * stride, turn + 1
            if stride < coarsest and turn % _REFINEMENT == 1:  # A coarser pass has tried it.
                continue
            xmin, n_tail = work[0, start], work[2, start]
            alpha = exponent(work[3, start] / n_tail, xmin, xmax, discrete)
            if math.isnan(alpha):
                continue
            gap, witness = _widest_gap(work, size, start, alpha, xmax, discrete, witness, best)
            if abs(gap) < best:
                best = abs(gap)
                fit[0], fit[1], fit[2], fit[3] = xmin, alpha, n_tail, best
                if below < math.inf:
                    return
                continue
            # The wider the margin of a loss, the more of the next candidates will share it.
            reach = int(daring * min(1.0, abs(gap) - best) * (size - start))
            last = min(start + reach, witness, candidates - 1)
            if last > start + 2 * stride and xmax == math.inf:
                ends = (last, start) if gap > 0 else (start, last)
                if _least_gap(work, ends[0], ends[1], discrete, witness) >= best:
                    turn, daring = last // stride + 1, min(1.1 * daring, 100.0)
                else:
                    daring *= 0.7
        stride //= _REFINEMENT


@no_refcounts
@kernel
def _widest_gap(
    work: Floats,
    size: int,
    start: int,
    alpha: float,
    xmax: float,
    discrete: bool,
    witness: int,
    enough: float,
) -> tuple[float, int]:
    """The widest gap, as the data's share less the law's, and its place; or one of `enough`.

    Each walk along the tail takes shorter steps than the last. Both curves only fall, so a run of
    values is stepped over where its two ends leave no room for a gap wider than one already seen.
    """
    n_tail = work[2, start]
    mass = power_sums(alpha, work[0, start], xmax, discrete)[0]
    widest, signed, probing = 0.0, 0.0, witness > start
    shortest = size - start
    while shortest > 1 and widest < enough:
        shortest = shortest // _SHORTENING if shortest >= 4 * _SHORTENING else 1
        # Shares above the value at `done`, up to which the walk has come.
        done, data_done, law_done, step = start - 1, 1.0, 1.0, shortest
        while done < size - 1:
            j = witness if probing else min(done + step, size - 1)
            log = work[1, j] - work[1, start]
            data_from = work[2, j] / n_tail
            data_past = work[2, j + 1] / n_tail if j + 1 < size else 0.0
            share = math.exp(-alpha * log) / mass
            law_from = share * power_sums(alpha, work[0, j], xmax, discrete)[0]
            law_past = law_from - share * discrete
            for gap in (data_from - law_from, data_past - law_past):
                if abs(gap) > widest:
                    widest, signed, witness = abs(gap), gap, j
            # A coarse walk is cheap, and is finished for the sake of a strong witness.
            if widest >= enough and (probing or shortest == 1):
                break
            if probing:
                probing = False
            elif step == shortest or max(data_done - law_from, law_done - data_from) <= widest:
                if data_done - data_past < widest:  # Or a longer step is sure to fail.
                    step += 1 + step // 4
                done, data_done, law_done = j, data_past, law_past
            else:
                step = max(step // 2, shortest)
    return signed, witness


@no_refcounts
@kernel
def _least_gap(work: Floats, near: int, far: int, discrete: bool, witness: int) -> float:
    """A gap at `witness` that every candidate between two has: data above law if `near` is later.

    The law's share there rises with xmin and falls with alpha; alpha rises with xmin and falls with
    the tail's mean logarithm. So pairing one end's xmin with the other's mean bounds them all.
    """
    mean_log = work[3, near] / work[2, near] + work[1, near] - work[1, far]
    if mean_log <= 0:
        return 0.0
    alpha = exponent(mean_log, work[0, far], math.inf, discrete)
    law = math.exp(-alpha * (work[1, witness] - work[1, near]))
    law *= power_sums(alpha, work[0, witness], math.inf, discrete)[0]
    law /= power_sums(alpha, work[0, near], math.inf, discrete)[0]
    data = work[2, witness] / work[2, far]
    return data - law if near > far else law - data
