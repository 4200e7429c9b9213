"""Shortest paths, and the distances that follow from them."""
