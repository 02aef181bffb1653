"""Tools for a human Overseer."""
