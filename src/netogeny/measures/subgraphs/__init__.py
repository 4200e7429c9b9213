"""Triangles, clustering, and the counts of other small subgraphs."""
