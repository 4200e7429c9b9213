"""The data structures that samplers share."""
