"""Hidden tests have a file of their own, so that a student pack can leave it out."""

import pytest
from stats import mean

pytestmark = pytest.mark.hidden


@pytest.mark.hint("A mean need not be a whole number.")
def test_fraction():
    """Keeps the fraction"""
    assert mean([1, 2]) == pytest.approx(1.5)
