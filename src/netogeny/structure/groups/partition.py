"""One partition of a network, found once for all the questions that need one."""

from netogeny.core.graph import Graph, cached
from netogeny.core.types import Int32s, Seed
from netogeny.measures.communities import communities, modularity


@cached
def own_communities(graph: Graph) -> Int32s:
    """Give the `communities` of a fixed seed. The array is shared, and must not be changed."""
    return communities(graph, rng=0)


def own_modularity(graph: Graph, rng: Seed = None) -> float:
    """Give the modularity of `own_communities`. Nothing is drawn from `rng`."""
    return modularity(graph, own_communities(graph))
