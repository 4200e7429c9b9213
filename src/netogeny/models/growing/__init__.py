"""Models that grow, one step after another."""
