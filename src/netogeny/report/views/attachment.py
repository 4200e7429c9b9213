"""The causes for which nodes gained links."""

import math
from functools import partial

from netogeny.core.phrases import number, percent, span
from netogeny.growth.attachment import AttachmentKernel, KernelFit
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots import attachment as plots


@layout.register
def _kernel(kernel: AttachmentKernel) -> Section:
    return Section(
        "Attachment",
        [
            Text(kernel.finding, "finding"),
            Figure(partial(plots.causes, kernel), "The size of each cause, with 95% intervals."),
            _causes(kernel),
            *_parts(kernel),
            Figure(
                partial(plots.attachment_kernel, kernel),
                "How readily nodes of each degree were chosen, with 95% intervals.",
            ),
            Section("Degree and the classic rules", [_fits(kernel), _rules(kernel)]),
        ],
    )


def _causes(kernel: AttachmentKernel) -> Table:
    rows = [
        (
            *(cause, _rounded(size), _between(low, high), verdict),
            *(None if math.isnan(share) else percent(round(share, 3)), _rounded(shuffled)),
        )
        for cause, size, low, high, verdict, share, shuffled, _ in kernel.causes.rows()
    ]
    caption = (
        "Preference, ageing, recency and nearness are exponents, fitness is the standard deviation "
        "of a logarithm, and the other sizes are logarithms of factors."
    )
    if kernel.predictive_gain > 0:
        caption += (
            " Fitted without the last fifth of the links, the rule gives their targets "
            f"{number(math.exp(kernel.predictive_gain), 2)} times the chance that uniform choice "
            "does; share is each cause's part in that."
        )
    return Table(["cause", "size", "95% interval", "verdict", "share", "shuffled"], rows, caption)


def _parts(kernel: AttachmentKernel) -> list[Block]:
    rows = [
        (cause, part, count, _rounded(size), _between(low, high))
        for part, count, cause, size, low, high, differs in kernel.parts.rows()
        if differs and kernel.order_matters
    ]
    rows.sort(key=lambda row: (row[1] in ("earlier", "later"), row[0]))
    headings = ["cause", "among", "choices", "size", "95% interval"]
    return [Table(headings, rows, "Where parts of the history differ.")] if rows else []


def _fits(kernel: AttachmentKernel) -> Table:
    fits: dict[str, AttachmentKernel | KernelFit] = {
        "best": kernel,
        "offset fixed": kernel.without_offset,
        "power fixed": kernel.linear,
    }
    rows = [
        (name, fit.power, span(fit.power_interval), fit.offset, span(fit.offset_interval))
        for name, fit in fits.items()
    ]
    return Table(
        ["fit", "power", "95% interval", "offset", "95% interval"],
        rows,
        f"Weight (k + offset)^power at degree k, from {kernel.choices:,} choices.",
    )


def _rules(kernel: AttachmentKernel) -> Table:
    return Table.of(
        kernel.rules.drop("log_likelihood"),
        "Behind: log-likelihood short of the best rule, after a penalty of 1 a parameter. A rule "
        "that leaves out a cause which is present gives a biased power.",
    )


def _rounded(value: float) -> str | None:
    return None if math.isnan(value) else f"{value:z.2f}"


def _between(low: float, high: float) -> str:
    return f"{low:z.2f} to {high:z.2f}"
