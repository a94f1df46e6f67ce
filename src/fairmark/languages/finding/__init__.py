"""Finds the work in a hand-in, by one rule for every language."""
