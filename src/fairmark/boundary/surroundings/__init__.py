"""Keeps patches, variables, seeds and streams the same in the judge and in a host."""
