import pytest
from stats import mean


def test_mean():
    """Finds the mean of a list"""
    assert mean([1, 2, 6]) == 3


@pytest.mark.points(2)
@pytest.mark.hint("There is no mean of nothing.")
def test_empty_list():
    """Refuses an empty list"""
    with pytest.raises(ValueError):
        mean([])
