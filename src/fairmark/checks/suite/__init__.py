"""pytest and unittest files as checks."""
