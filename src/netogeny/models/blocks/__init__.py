"""Stochastic block models."""
