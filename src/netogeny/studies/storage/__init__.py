"""A study's folder, and the tables in it."""
