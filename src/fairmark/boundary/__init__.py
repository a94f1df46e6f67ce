"""Lets a test in the judge use the student's code in the sandbox as if it had imported it."""
