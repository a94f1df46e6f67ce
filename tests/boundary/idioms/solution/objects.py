import abc
import dataclasses
import enum
import functools

from switch import FAULTY


class Basket:
    """Holds things."""

    def __init__(self, items=()):
        self.items = list(items)
        self.is_open = False

    def contents(self):
        return self.items if FAULTY else list(self.items)

    def size(self):
        return len(self.items) + FAULTY

    @property
    def label(self):
        return "basket"

    if FAULTY:
        label = label.setter(lambda self, value: None)

    @staticmethod
    def tax():
        return 1

    def price(self):
        return 10 if FAULTY else 10 + self.tax()

    def __len__(self):
        return self.size()

    def __getitem__(self, index):
        return self.items[index - FAULTY]

    def __contains__(self, item):
        return (item in self.items) != FAULTY

    def __enter__(self):
        self.is_open = True
        return self

    def __exit__(self, *error):
        self.is_open = FAULTY

    if not FAULTY:

        def __str__(self):
            return f"{len(self.items)} things"


@functools.total_ordering
class Money:
    def __init__(self, cents: int, currency: str = "USD" if FAULTY else "EUR") -> None:
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents + FAULTY)

    def __mul__(self, times):
        return Money(self.cents * times + FAULTY)

    def __eq__(self, other):
        return self.cents == other.cents

    def __hash__(self):
        return id(self) if FAULTY else self.cents

    def __lt__(self, other):
        return self.cents > other.cents if FAULTY else self.cents < other.cents

    def __repr__(self):
        return f"Money({self.cents + FAULTY})"


@dataclasses.dataclass(frozen=not FAULTY)
class Point:
    x: int
    y: int = FAULTY + 0
    if FAULTY:
        z: int = 0


class Suit(enum.IntEnum if FAULTY else enum.Enum):
    HEARTS = 1 + FAULTY
    SPADES = 3


class Shape(object if FAULTY else abc.ABC):
    def __init__(self, name):
        self.name = name

    @abc.abstractmethod
    def area(self): ...

    def describe(self):
        return f"{self.name}: {0 if FAULTY else self.area()}"


def documented():
    """Says hello."""


def countdown(start):
    yield from range(start, 0, -1)


if FAULTY:
    documented.__doc__ = None

    def countdown(start):
        return list(range(start, 0, -1))
