"""Runs a submission behind a host, one language to a package."""
