"""Is it more than chance? A network against null models, and against other networks."""
