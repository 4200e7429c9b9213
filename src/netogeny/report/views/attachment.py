"""The attachment kernel."""

from functools import partial

from netogeny.core.phrases import span
from netogeny.growth.attachment import AttachmentKernel, KernelFit
from netogeny.report.blocks import Figure, Section, Table, Text, layout
from netogeny.report.plots.attachment import attachment_kernel


@layout.register
def _kernel(kernel: AttachmentKernel) -> Section:
    fits: dict[str, AttachmentKernel | KernelFit] = {
        "best": kernel,
        "offset fixed": kernel.without_offset,
        "power fixed": kernel.linear,
    }
    rows = [
        (name, fit.power, span(fit.power_interval), fit.offset, span(fit.offset_interval))
        for name, fit in fits.items()
    ]
    return Section(
        "Attachment",
        [
            Text(kernel.finding, "finding"),
            Table(
                ["fit", "power", "95% interval", "offset", "95% interval"],
                rows,
                f"Weight (k + offset)^power at degree k, from {kernel.choices:,} choices.",
            ),
            Table.of(
                kernel.rules,
                "Behind: log-likelihood short of the best rule, after a penalty of 1 a parameter. "
                "Fitness and copying also make a kernel rise: it shows association, not cause.",
            ),
            Figure(
                partial(attachment_kernel, kernel),
                "How readily nodes of each degree were chosen, with 95% intervals.",
            ),
        ],
    )
