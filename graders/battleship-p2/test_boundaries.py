"""Limits at which a comparison that is off by one changes nothing but a message."""

import pytest
from model import Board


@pytest.mark.group("messages")
@pytest.mark.points(0.5)
@pytest.mark.hint("5 and 20 are themselves valid sizes.")
def test_limits_are_not_reported(capsys):
    """The smallest and the largest size are not reported as errors"""
    lines = {}
    # A model may print whatever it likes for every board, so the limits are compared with a middling size.
    for size in (10, 5, 20):
        capsys.readouterr()
        Board(size)
        lines[size] = len(capsys.readouterr().err.splitlines())
    for size in (5, 20):
        if lines[size] > lines[10]:
            pytest.fail(f"A board of size {size} is valid, but something was written to standard error.")
