"""Which ingredients of the recipe a network needs."""
