"""Lines in any order, with numbers within a tolerance."""

import itertools
import random
from fractions import Fraction

from fairmark.attempts.comparison import compare_text
from fairmark.model.assignment import Comparison


def agree(wanted, got, tolerance):
    options = Comparison(ignore_line_order=True, float_tolerance=Fraction(tolerance))
    texts = ("".join(f"{a} {b}\n" for a, b in lines).encode() for lines in (wanted, got))
    return compare_text(*texts, options) is None


def test_near_ties_do_not_swap_lines():
    assert agree([(0.3, 1), (0.3, 2)], [(0.1 + 0.2, 1), (0.3, 2)], "0.01")
    assert not agree([(0.3, 1), (0.3, 2)], [(0.1 + 0.2, 1), (0.3, 1)], "0.01")


def test_it_agrees_with_trying_every_order():
    chance, verdicts = random.Random(1), []
    for _ in range(400):
        wanted, got = ([(chance.randrange(4), chance.randrange(4)) for _ in range(4)] for _ in range(2))
        possible = any(
            all(abs(a - c) <= 1 and abs(b - d) <= 1 for (a, b), (c, d) in zip(wanted, order, strict=True))
            for order in itertools.permutations(got)
        )
        verdicts.append(possible)
        assert agree(wanted, got, 1) == possible, (wanted, got)
    assert set(verdicts) == {True, False}
