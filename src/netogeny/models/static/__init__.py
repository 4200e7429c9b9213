"""Random graphs that are drawn all at once, and their theory."""
