"""Which parts of a source that does not compile are left out."""

import random

import pytest

from fairmark.languages.python.guest.salvage.outline import outline

SOURCE = '''\
import math

TEXT = """
def not_a_function(:
"""
ROWS = [
(1, 2),
]

def first(a):
    """One."""
    if a:
        return [a, "("]
    return None

class Shape:
    sides = 0

    def area(self):
        return math.pi * self.sides

    @staticmethod
    def named(name):
        def inner():
            return name
        return inner

def last(a,
         b):
    """Two."""
    for n in a:
        b += n
    return b
'''


def left_out(source):
    data = source if isinstance(source, bytes) else source.encode()
    return [(slip["name"], slip["line"]) for slip in outline("work.py", data)["slips"]]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("if a:", "if a", ("first", 12)),
        ("if a:", "if a = 1:", ("first", 12)),
        ('"("]', '"("', ("first", 13)),
        ('"("]', '"(]', ("first", 13)),
        ('"("]', '"("]]', ("first", 13)),
        ('One."""', "One.", ("first", 11)),
        ("def first(a):", "Def first(a):", ("first", 10)),
        ("def first(a):", "first(a):", ("first", 10)),
        ("def first(a):", "def first(a:", ("first", 10)),
        ("def first(a):", " def first(a):", ("first", 10)),
        ("    return None", "  return None", ("first", 14)),
        ("    return None", "return None", ("first", 14)),
        ("    return None", "    break", ("first", 14)),
        ("    return None", "    return “x”", ("first", 14)),
        ("class Shape:", "class Shape", ("", 16)),
        ("sides = 0", "sides = ", ("", 17)),
        ("        return math", "    return math", ("area", 20)),
        ("def inner():", "def inner()", ("named", 24)),
        ("def last(a,", "  def last(a,", ("last", 28)),
        ("b += n", "print n", ("last", 32)),
        ("return b", "return (b", ("last", 33)),
        ("    return b\n", "    return b\nreturn 3\n", ("", 34)),
        ("import math", "import math.", ("", 1)),
    ],
)
def test_one_slip_takes_one_part(old, new, expected):
    assert left_out(SOURCE.replace(old, new)) == [expected]


def test_a_byte_that_is_not_utf_8_takes_its_function():
    assert left_out(SOURCE.replace("Two", "Dós").encode("cp1252")) == [("last", 28)]


def test_a_typo_anywhere_leaves_the_rest():
    chance = random.Random(0)
    for _ in range(200):
        at = chance.randrange(SOURCE.index("def first"), len(SOURCE))
        typed = SOURCE[:at] + chance.choice(["", "(", ")", '"', ":", " ", "\t", "\n"]) + SOURCE[at + 1 :]
        assert len({name for name, _ in left_out(typed)} & {"first", "area", "named", "last"}) <= 1, typed
