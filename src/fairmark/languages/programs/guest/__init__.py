"""Sent into the sandbox."""
