"""Computing the cells of a study, in batches and on any executor."""
