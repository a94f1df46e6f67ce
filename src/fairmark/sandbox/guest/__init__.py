"""Runs inside the sandbox. It imports only the standard library, and little of that: forks copy it."""
