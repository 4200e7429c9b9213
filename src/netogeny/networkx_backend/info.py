"""What NetworkX reads each time that it is imported, so this file imports nothing."""

from typing import Any

MEASURES = (
    "average_clustering",
    "average_shortest_path_length",
    "clustering",
    "core_number",
    "degree_assortativity_coefficient",
    "diameter",
    "transitivity",
    "triangles",
)
CENTRALITIES = (
    "betweenness_centrality",
    "closeness_centrality",
    "edge_betweenness_centrality",
    "eigenvector_centrality",
    "harmonic_centrality",
    "pagerank",
)
GENERATORS = (
    "barabasi_albert_graph",
    "fast_gnp_random_graph",
    "gnm_random_graph",
    "gnp_random_graph",
)


def get_info() -> dict[str, Any]:
    measure = {"additional_docs": "Not for multigraphs, or for a function as the weight."}
    generator = {"additional_docs": "Undirected graphs only, and only without a seed."}
    return {
        "backend_name": "netogeny",
        "project": "netogeny",
        "package": "netogeny",
        "short_summary": "Compiled centralities, clustering, distances, cores and random graphs.",
        "functions": dict.fromkeys(MEASURES + CENTRALITIES, measure)
        | dict.fromkeys(GENERATORS, generator),
    }
