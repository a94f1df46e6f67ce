"""A change to a shared list is seen, however long the list and however alike the items."""

import ctypes  # noqa: F401 (as in a judge and a host)

import pytest

from fairmark.languages.wire.identity import same_items


@pytest.mark.parametrize("length", [1, 199, 200, 5000])
def test_equal_items_are_not_the_same_items(length):
    items = [1] * length
    assert same_items(items, [*items])
    assert not same_items(items, [*items[1:], True])
    assert not same_items(items, [1.0, *items[1:]])
    assert not same_items(items, [*items, 1])
