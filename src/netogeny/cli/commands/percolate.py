from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def percolate(
    source: Source,
    /,
    *,
    attack: list[str] | None = None,
    outbreaks: Annotated[bool, Parameter(negative="--no-outbreaks")] = True,
    transmissibility: float | None = None,
    samples: Count | None = None,
    nulls: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Show how a network stands up to failure, attack and outbreaks, beside theory and a null.

    Example: netogeny percolate roads.csv -o robustness.html

    Parameters
    ----------
    attack
        What to remove: random (nodes), edges, degree, recalculated (degree), or the name of a
        node attribute, highest first. Separate several with commas. The default is all four.
    outbreaks
        Also simulate SIR outbreaks and immunisation.
    transmissibility
        The chance that a contact transmits, when immunisation is tried. The default lets an
        outbreak reach about half of the largest component.
    samples
        Runs on the network. The default falls from 40 to 2 with its size.
    nulls
        Rewired copies to compare with. The default falls from 10 to 1.
    """
    from netogeny.resilience import percolation

    result = percolation.percolate(
        load(source, reading, common),
        attacks=[name.strip() for name in ",".join(attack or percolation.ATTACKS).split(",")],
        outbreaks=outbreaks,
        transmissibility=transmissibility,
        samples=samples,
        nulls=nulls,
        rng=common.rng,
    )
    common.emit(result, output)
