"""What the tests of the two Battleship assignments share."""

import os

from harness import checks, lost

P2, P3 = "battleship-p2", "battleship-p3"
# Set it to run every check on every sample, and on each planted mistake alone. That takes a few minutes.
EVERY_CHECK = bool(os.environ.get("FAIRMARK_TEST_EVERY_CHECK"))
# The checks that are written for one rule each. Which generated games a mistake loses is another matter.
_TOPICS = """board_placing board_shooting coordinate coordinates core craft details exceptions hidden kinds
ship"""
FIXED = (*(f"test_{topic}.py::" for topic in _TOPICS.split()), "test_structure.py::", "golden::")


def selection(names=()):
    """For `-k`: these checks, or all the fixed ones."""
    return " or ".join(names if names and not EVERY_CHECK else FIXED)


def fixed_checks(record):
    return {check for check in checks(record) if check.startswith(FIXED)}


def losses(record):
    return lost(record) & fixed_checks(record)
