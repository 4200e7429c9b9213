"""Random graphs with the degrees of a given one, by swapping edges."""
