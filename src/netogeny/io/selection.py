"""Keep some of the edges that were read: those of one relation, or the strongest."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, listed, number
from netogeny.io.assembly import noted
from netogeny.io.options import Options, option, shown
from netogeny.io.tables.table import find_column


def of_relation(graph: Graph, options: Options) -> Graph:
    """Keep the edges whose attribute ``relation`` the user chose, or say that there is a choice."""
    column = graph.edge_attributes.get("relation")
    if column is None:
        if options.relation is not None:
            raise ValueError(f"{option('relation')} needs edges with the attribute 'relation'")
        return graph
    texts = column.astype(str)
    kinds = [*dict.fromkeys(texts.tolist())]
    if options.relation is not None:
        chosen = kinds[find_column(kinds, str(options.relation), "relation")]
        return noted(graph.with_edges_at(texts == chosen), f"Kept the relation {shown(chosen)}.")
    names = listed([*map(shown, kinds[:4]), *["others"] * (len(kinds) > 4)])
    note = f"The relations {names} are taken together; {option('relation')} chooses one."
    return noted(graph, note) if len(kinds) > 1 else graph


def strongest(graph: Graph, options: Options) -> Graph:
    """Keep the edges whose absolute weight reaches the threshold, or gives the density.

    Edges that tie with the weakest one kept are kept too.
    """
    if options.threshold is None and options.density is None:
        return graph
    weights = graph.edge_attributes.get("weight")
    if weights is None or weights.dtype.kind not in "biuf":
        raise ValueError(f"a threshold needs weights; name their column with {option('weight')}")
    sizes, least = np.abs(weights.astype(np.float64)), options.threshold
    if least is None:
        n, right = graph.n_nodes, None if graph.sides is None else int(graph.sides.sum())
        pairs = n * (n - 1) / (2 - graph.directed) if right is None else right * (n - right)
        ranked = np.sort(sizes[(graph.edges[:, 0] != graph.edges[:, 1]) & (sizes == sizes)])
        wanted = min(round((options.density or 0) * pairs), len(ranked))
        least = float(ranked[-wanted]) if wanted else np.inf
    kept = graph.with_edges_at(sizes >= least)
    return noted(
        kept,
        f"Kept the {kept.n_edges:,} of {counted(graph.n_edges, 'edge')} whose absolute weight is "
        f"at least {number(least)}.",
    )
