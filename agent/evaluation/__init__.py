"""Scoring a model, or the built-in parser, the fact check and the desk, on cases kept as data."""
