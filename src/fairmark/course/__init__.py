"""Reads a course from disk: where it is, and what its assignments say."""
