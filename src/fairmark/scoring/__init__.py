"""Turns what the checks found into points."""
