from typing import Annotated

from cyclopts import Parameter

from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def percolate(
    source: Source,
    /,
    *,
    attack: list[str] | None = None,
    length: str | None = None,
    strength: str | None = None,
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
        What to remove: random (nodes), edges, degree, recalculated (degree); betweenness,
        closeness, harmonic, pagerank, eigenvector, edge_betweenness; or the name of a node
        attribute, highest first. Separate several with commas. The default is the first four.
    length
        For a centrality, the edge attribute that is a length. A column of weights is "weight".
    strength
        For a centrality, the edge attribute that is a strength, such as passengers.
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
    from netogeny.resilience.attacks import ATTACK_TITLES, ATTACKS

    graph = load(source, reading, common)
    attacks = [name.strip() for name in ",".join(attack or ATTACKS).split(",")]
    centralities = ATTACK_TITLES.keys() - ATTACKS.keys() - graph.node_attributes.keys()
    result = percolation.percolate(
        graph,
        attacks=attacks,
        length=length,
        strength=strength,
        directed=not centralities.isdisjoint(attacks),
        outbreaks=outbreaks,
        transmissibility=transmissibility,
        samples=samples,
        nulls=nulls,
        rng=common.rng,
    )
    common.emit(result, output)
