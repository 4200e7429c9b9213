"""The nodes that matter: centralities, and each node against what its degree explains."""
