"""A tail: the verdict, the two power laws, the other laws, and the description."""

import math
from functools import partial

from netogeny.core.phrases import counted, number, span
from netogeny.report.blocks import Block, Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots import tails as plots
from netogeny.tails.analysis import TailAnalysis
from netogeny.tails.curves import LEAST_REMAINING
from netogeny.tails.description import Line, TailDescription
from netogeny.tails.fit import TailFit
from netogeny.tails.sample import Sample
from netogeny.tails.verdict import ScaleFree

_TWO_EXPONENTS = (
    "The shifted power law, (x + shift)^-exponent, has the exponent "
    "to quote if the verdict is scale-free. The pure power law is the fit of Clauset, Shalizi and "
    "Newman, for comparison with other work; where the curve bends, its exponent is biased."
)
_GOODNESS_OF_FIT = (
    "A small goodness-of-fit p (below 0.1) rejects the pure power law; a large one is no evidence "
    "for it, since a short tail of any law passes. The verdict does not use it."
)
_RATIOS = (
    "A positive ratio favours the pure power law. This p is not the goodness-of-fit p: a small one "
    "says that the sign of the ratio can be trusted. Unlike the verdict's rivals, these laws "
    "may put their bulk far below the data, which lets a lognormal imitate any power law."
)
_FAR_BEHIND = 20  # In AIC3: odds of 20,000 to 1.
_FINITE = {True: "finite", False: "infinite", None: "undecided"}


def brief(result: TailAnalysis, lines: plots.Lines | None = None) -> Section:
    """The verdict, the fits and their plots, for a larger report. `lines` join the CCDF."""
    blocks = [Text(result.finding, "finding"), *_distribution(result, result.sample, lines)]
    blocks += _outcome(result)
    return Section(_title(result.sample), blocks)


@layout.register
def _analysis(result: TailAnalysis) -> Section:
    notes = [Text(" ".join(result.notes), "note")] if result.notes else []
    method = [Section("Method", [Text(result.method)], page_only=True)] if result.method else []
    described = Section("Description", _described(result.description))
    return Section(_title(result.sample), [*brief(result).blocks, described, *notes, *method])


@layout.register
def _fit(fit: TailFit) -> Section:
    blocks = [Text(fit.finding, "finding"), *_distribution(fit, fit.sample)]
    return Section("Power-law fit", [*blocks, _fit_facts(fit), *_tests(fit), *_zeros(fit.sample)])


@layout.register
def _verdict(result: ScaleFree) -> Section:
    blocks = [Text(result.finding, "finding"), *_distribution(result, result.sample)]
    tables = [*_laws(result, None), *_contest(result), *_zeros(result.sample)]
    return Section("Scale-free verdict", [*blocks, *tables])


@layout.register
def _description(result: TailDescription) -> Section:
    return Section(
        _title(result.sample), [*_described(result), *_distribution(result, result.sample)]
    )


def _title(sample: Sample) -> str:
    return "Tail" if sample.noun == "value" else f"{sample.noun.capitalize()} distribution"


def _outcome(result: TailAnalysis) -> list[Block]:
    blocks: list[Block] = [*_laws(result.scale_free, result.fit), *_contest(result.scale_free)]
    if result.fit is None:
        return [*blocks, Text(str(result.problem))]
    return [*blocks, _fit_facts(result.fit), *_tests(result.fit), *_zeros(result.sample)]


def _laws(verdict: ScaleFree, fit: TailFit | None) -> list[Block]:
    """The exponents side by side, each with the values that it was fitted to."""

    def row(name: str, law: ScaleFree | TailFit, start: float) -> list[object]:
        ends = start, getattr(law, "xmax", law.sample.natural(law.sample.values[-1]))
        return [name, law.alpha, span(law.alpha_interval, 4), span(ends, 4), law.n_tail]

    rows = [] if fit is None else [row("pure", fit, fit.xmin)]
    if not math.isnan(verdict.alpha):
        rows.insert(0, row(f"shifted by {verdict.shift:.3g}", verdict, verdict.threshold))
    headings = ["power law", "exponent", "95% interval", f"{verdict.sample.noun}s", "tail size"]
    return [Table(headings, rows, _TWO_EXPONENTS if len(rows) == 2 else "")] if rows else []


def _contest(verdict: ScaleFree) -> list[Block]:
    rows = [[law, round(behind, 1)] for law, behind in verdict.aic.items() if behind < _FAR_BEHIND]
    caption = (
        "The verdict's laws, by AIC3: Akaike's criterion with a charge of 3 for each parameter. "
        f"Those that trail by {_FAR_BEHIND} or more are left out."
    )
    return [Table(["law", "AIC3 above the best"], rows, caption)] if rows else []


def _fit_facts(fit: TailFit) -> Facts:
    xmin = number(fit.xmin) + " (fixed)" * fit.xmin_fixed
    if not fit.xmin_fixed and not math.isnan(fit.xmin_interval[0]):
        low, high = map(fit.sample.natural, fit.xmin_interval)
        xmin += f" (95% interval {span((low, high), 4)})"
    which = "" if fit.xmax_fixed else "the largest "
    tested = f"{number(fit.p_value, 2)} from {counted(fit.resamples, 'resample')}"
    return Facts(
        {
            "pure power law": f"{'discrete' if fit.discrete else 'continuous'}, on {which}"
            f"{fit.n_tail:,} of {fit.n:,} {fit.sample.noun}s",
            "xmin": xmin,
            **({"xmax": f"{number(fit.xmax)} (fixed)"} if fit.xmax_fixed else {}),
            "Kolmogorov-Smirnov distance": number(fit.ks, 3),
            "goodness-of-fit p": tested if fit.resamples else "not tested",
        }
    )


def _tests(fit: TailFit) -> list[Block]:
    rows = [
        [other.name, round(other.log_ratio, 2) + 0.0, _p(other.p_value), other.favours]
        for other in fit.alternatives
    ]
    headings = ["pure power law against", "log-likelihood ratio", "p of the ratio", "favours"]
    note = [Text(_GOODNESS_OF_FIT, "note")] if fit.resamples else []
    return [*note, Table(headings, rows, _RATIOS)]


def _zeros(sample: Sample) -> list[Block]:
    note = f"{counted(sample.zeros, 'zero')} set aside before fitting."
    return [Text(note, "note")] if sample.zeros else []


def _distribution(result: object, sample: Sample, lines: plots.Lines | None = None) -> list[Block]:
    if len(sample.values) < 2:
        return []
    noun = sample.noun
    return [
        Figure(partial(plots.ccdf, result, lines=lines), f"Share at or above each {noun} (CCDF)."),
        Figure(partial(plots.pdf, result), f"Distribution of the {noun}s (PDF)."),
    ]


def _described(found: TailDescription) -> list[Block]:
    shares = ", ".join(f"{share:.1%}" for share in found.top_shares.values())
    tops = ", ".join(f"{part}%" for part in found.top_shares)
    facts = {
        f"{found.sample.noun}s": found.size,
        "zeros among them": found.zeros,
        "mean": found.mean,
        "standard deviation": found.sd,
        "median": found.median,
        "largest": found.maximum,
        "Gini coefficient": found.gini,
        f"held by the top {tops}": shares if found.sample.n else None,
    }
    columns = 3 if found.moments_by else 2
    moments = Table(
        ["moment", "in the sample", f"if the {found.moments_by} went on"][:columns],
        [[m.order, m.value, _FINITE[m.finite]][:columns] for m in found.moments],
    )
    if len(found.sample.values) < 3:
        return [Facts(facts), moments]
    return [Facts(facts), moments, _lines(found), *_figures(found)]


def _lines(found: TailDescription) -> Table:
    def row(name: str, line: Line) -> list[object]:
        return [f"least squares, {name} (biased)", line.alpha, line.slope_error, line.r_squared]

    rows = [row(f"all {found.sample.noun}s", found.ols)]
    if fit := found.fit:
        rows.append(row("from xmin", found.ols_tail))
        rows.append(["maximum likelihood, from xmin", fit.alpha, fit.alpha_error, None])
    caption = (
        "A line on the log-log CCDF is biased and its standard error too small, whatever its R². "
        "No verdict uses it. Standard errors take xmin as known."
    )
    return Table(["pure power law by", "exponent", "standard error", "R²"], rows, caption)


def _figures(found: TailDescription) -> list[Block]:
    captions = {
        plots.least_squares: "The least-squares line, which is biased, beside the likelihood fit.",
        plots.cdf: f"Share at or below each {found.sample.noun} (CDF).",
        plots.lorenz: "Lorenz curve, from the largest down.",
    }
    if found.sample.n >= LEAST_REMAINING:
        captions[plots.hill] = "Hill plot, ± 2 standard errors: level for a pure power law."
        captions[plots.mean_excess] = (
            "Mean excess: rising for a heavy tail, level if exponential, falling if Poisson."
        )
    return [Figure(partial(plot, found), caption) for plot, caption in captions.items()]


def _p(p_value: float) -> str | None:
    return None if math.isnan(p_value) else "< 0.0001" if p_value < 1e-4 else f"{p_value:.2g}"
