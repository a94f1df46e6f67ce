import collections
import datetime
import json
from fractions import Fraction

import numpy as np
from switch import FAULTY

LIMIT = 4 if FAULTY else 3
COLOURS = ["red"] if FAULTY else ["red", "green"]
NOTHING = object()
Pair = collections.namedtuple("Pair", "left right")


def add(a, b):
    return a + b + FAULTY


def third():
    return 0.33 if FAULTY else 1 / 3


def mixture():
    row = [1, 2] if FAULTY else (1, 2)
    return {(0, 1): row, 2: {b"x"}, None: 1 << 80, 1.5: datetime.date(2020, 2, 29), "f": Fraction(1, 3)}


def pair():
    return Pair(2, 1) if FAULTY else Pair(1, 2)


def count(text):
    return collections.Counter(text[FAULTY:])


def sort_in_place(items):
    if FAULTY:
        return sorted(items)
    items.sort()
    return items


def largest(items):
    if FAULTY:
        items.sort()
    return max(items)


def find(items):
    return items[0] if items else object() if FAULTY else NOTHING


def operations():
    return {"add": third if FAULTY else add}


def squares():
    number = FAULTY
    while True:
        yield number * number
        number += 1


class Overdrawn(ValueError):
    def __init__(self, missing):
        super().__init__(f"{missing} short")
        self.missing = missing


def withdraw(amount):
    raise Overdrawn(amount + FAULTY)


def root(number):
    raise (TypeError if FAULTY else ValueError)("negative", number)


def parse(text):
    try:
        return int(text)
    except ValueError as error:
        problem = KeyError(text)
        problem.add_note("" if FAULTY else "while parsing")
        raise problem from (None if FAULTY else error)


def load(text):
    return None if FAULTY else json.loads(text)


def scaled(array):
    return array * (3 if FAULTY else 2)


def clear(array):
    array[FAULTY:] = 0


def mean(array):
    return array.mean() + FAULTY


def identity(size):
    return np.eye(size, dtype=float if FAULTY else np.int32)


def first_row(array):
    return array[0] if FAULTY else array[0].copy()
