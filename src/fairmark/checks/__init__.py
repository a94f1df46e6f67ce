"""Runs an assignment's checks against one submission."""
