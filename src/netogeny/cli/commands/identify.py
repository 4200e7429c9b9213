from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def identify(
    source: Source,
    /,
    *,
    model: Annotated[list[str] | None, Parameter(alias="-m", negative=())] = None,
    samples: Count | None = None,
    budget: Count | None = None,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Find which models could have made a network, or that none could.

    Example: netogeny identify example:karate -o identify.html

    Parameters
    ----------
    model
        A family to fit, such as ba, or a model to take as it is, such as ba:n=1000,m=3. Repeat
        it for several. The default is every family.
    samples
        Simulations of each model that stays in the running, 24 or more. The default is 99, and
        fewer for a large network.
    budget
        The most work to do, in nodes plus edges simulated.
    """
    from netogeny.mechanisms import identification

    graph = load(source, reading, common)
    result = identification.identify(graph, model, samples=samples, budget=budget, rng=common.rng)
    common.emit(result, output)
