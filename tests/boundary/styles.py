"""Writes solutions to one small assignment, right and wrong, in the styles that students use.

Each part has styles, of which the first is the reference's. In a style, `«right¦wrong»` marks a place where
a mistake can be planted.
"""

import random
import re

HEADER = """\
import collections, collections.abc, copy, dataclasses, decimal, enum, fractions, functools, inspect
import itertools, operator, types, typing
"""
_INIT = "    def __init__(self, row, column):\n        self.row, self.column = row, column\n"
_EQUAL = """\
    def __eq__(self, other):
        return «isinstance(other, Cell) and ¦»(self.row, self.column) == (other.row, other.«column¦row»)
"""
_LESS = (
    "    def __lt__(self, other):\n        return (self.row, self.column) «<¦>» (other.row, other.column)\n"
)
_CELLS = [
    "@dataclasses.dataclass(frozen=«True¦False», order=«True¦False»)\n"
    "class Cell:\n    row: int\n    column: int",
    "Cell = collections.namedtuple('Cell', '«row column¦column row»')",
    "class Cell(typing.NamedTuple):\n    row: int\n    «column¦col»: int",
    "@dataclasses.dataclass(unsafe_hash=True, order=True, slots=True)\nclass Cell:\n    row: int\n"
    "    column: int = dataclasses.field(compare=«True¦False»)",
    "class Cell(tuple):\n    def __new__(cls, row, column):\n"
    "        return super().__new__(cls, (row, column))\n"
    "    def __getnewargs__(self):\n        return tuple(self)\n"
    "    row, column = property(operator.itemgetter(0)), property(operator.itemgetter(«1¦0»))",
    *(
        f"@functools.total_ordering\nclass Cell:\n{slots}{_INIT}{_EQUAL}{_LESS}"
        f"    def «__hash__¦hash»(self):\n        return {hashed}"
        for slots, hashed in [
            ("", "«hash((self.row, self.column))¦id(self)»"),
            ("    __slots__ = ('row', 'column')\n", "-1"),
            ("    __match_args__ = ('row', 'column')\n", "(self.row << 80) - self.column"),
            ("", "hash(f'{self.row}/{self.column}')"),
        ]
    ),
]
_BOARD = "\ndef board():\n    return {Cell(1, 2): 'X', Cell(«0¦2», 3): 'O', Cell(4, None): '?'}"


def _returning(function, expressions):
    """A style is an expression, which a class may precede."""
    parts = (text.rpartition("\n") for text in expressions)
    return [f"{before}\ndef {function}:\n    return {expression}" for before, _, expression in parts]


_SQUARES = "(n * «n¦2» for n in range(count«¦ + 1»))"
_COUNTS = "{word: words.count(word)«¦ + 1» for word in words«¦[1:]»}"
_LETTERS = "text«¦[1:]»"
_SUM = "sum(numbers«¦[1:]»)"
_NAME = "name.«title¦upper»()"
_BAG = """\
class Bag:
    def __init__(self, *items):
        self.items = list(items)
    def __len__(self):
        return len(self.items)«¦ - 1»
    def __add__(self, other):
        return Bag(*self.items, «*other.items¦other»)
"""
_ITER = "    def __iter__(self):\n        yield from self.items«¦[:1]»\n"
PARTS = {
    "cell": [style + _BOARD for style in _CELLS],
    "colour": [
        f"class Colour({base}):\n    RED, GREEN = {values}\ndef after(colour):\n"
        "    return Colour.GREEN if colour «is¦is not» Colour.RED else Colour.RED"
        for base, values in [
            ("enum.Enum", "1, «2¦1»"),
            ("enum.IntEnum", "«1¦0», 2"),
            ("enum.StrEnum", "'red', 'green'"),
            ("str, enum.Enum", "'RED', 'GREEN'"),
            ("enum.Flag", "1, 2"),
            ("enum.Enum", "(255, 0), (0, 255)"),
        ]
    ],
    "squares": _returning(
        "squares(count)",
        [
            *(f"{kind}({_SQUARES})" for kind in ("list", "tuple", "iter", "collections.deque")),
            f"collections.UserList({_SQUARES})",
            f"dict.fromkeys({_SQUARES}).keys()",
            f"map(int, {_SQUARES})",
            f"class Row(list):\n    «pass¦__contains__ = lambda self, n: n < len(self)»\nRow({_SQUARES})",
            "class Row(collections.abc.Sequence):\n    def __init__(self, items): self.items = list(items)\n"
            "    def __len__(self): return len(self.items)\n"
            f"    def __getitem__(self, index): return self.items[index]\nRow({_SQUARES})",
        ],
    ),
    "tally": _returning(
        "tally(words)",
        [
            _COUNTS,
            *(
                f"collections.{kind}({_COUNTS})"
                for kind in ("Counter", "OrderedDict", "UserDict", "ChainMap")
            ),
            f"types.MappingProxyType({_COUNTS})",
            f"collections.defaultdict(lambda: 0, {_COUNTS})",
            f"class Tally(dict):\n    def __missing__(self, key): return 0\nTally({_COUNTS})",
            f"class Tally(collections.OrderedDict): pass\nTally(«¦reversed»({_COUNTS}.items()))",
        ],
    ),
    "letters": _returning(
        "letters(text)",
        [
            f"set({_LETTERS})",
            f"frozenset({_LETTERS})",
            f"dict.fromkeys({_LETTERS}).keys()",
            f"class Letters(set): pass\nLetters({_LETTERS})",
            f"class Letters(frozenset):\n    «pass¦__le__ = lambda self, other: False»\nLetters({_LETTERS})",
        ],
    ),
    "total": _returning(
        "total(numbers)",
        [
            *(f"{kind}({_SUM})" for kind in ("int", "float", "fractions.Fraction", "decimal.Decimal")),
            f"class Total(int):\n    «pass¦__gt__ = int.__lt__»\nTotal({_SUM})",
            f"class Total(float):\n    «pass¦__ne__ = float.__eq__»\nTotal({_SUM})",
            f"enum.IntEnum('Total', {{'ALL': {_SUM}}}).ALL",
        ],
    ),
    "title": _returning(
        "title(name)",
        [
            _NAME,
            f"class Title(str): pass\nTitle({_NAME})",
            f"collections.UserString({_NAME})",
            f"enum.StrEnum('Title', {{'NAME': {_NAME}}}).NAME",
        ],
    ),
    "chain": [
        f"{before}def chain(length):\n    rest = None\n    for n in range(length«¦ - 1»):\n"
        f"        rest = {link}\n    return rest\ndef length(rest):\n    count = 0\n"
        "    while rest is not None:\n"
        f"        count, rest = count + 1, rest{step}\n    return count"
        for before, link, step in [
            ("", "types.SimpleNamespace(rest=rest)", ".rest"),
            ("", "(n, rest)", "[1]"),
            ("", "[n, rest]", "[1]"),
            ("", "{'n': n, 'rest': rest}", "['rest']"),
            ("", "({'rest': [rest]},)", "[0]['rest'][0]"),
            ("Link = collections.namedtuple('Link', 'n rest')\n", "Link(n, rest)", ".rest"),
        ]
    ],
    "bag": [
        _BAG + _ITER,
        _BAG + "    def __getitem__(self, index):\n        return self.items[index]",
        _BAG
        + _ITER
        + "    def __contains__(self, item):\n        return item «in self.items¦== self.items[0]»",
        _BAG + _ITER + "    def __eq__(self, other):\n"
        "        return «isinstance(other, Bag) and self.items == other.items¦self.items == list(other)»",
        _BAG + _ITER + "    def __ne__(self, other):\n        return self «is not¦is» other",
        "class Bag(list):\n    def __init__(self, *items):\n        super().__init__(«items¦items[1:]»)",
    ],
    "error": [
        f"class Refused({base}):\n    {body}\ndef refuse(why):\n    raise Refused(why)"
        for base, body in [
            ("«ValueError¦Exception»", "pass"),
            ("ValueError", "def __str__(self): return «self.args[0]¦self.why»"),
            ("KeyError, ValueError", "pass"),
            ("ValueError", "def __init__(self, why): super().__init__(«why¦'no'»)"),
        ]
    ],
    "moved": _returning(
        "moved(point, step)",
        [
            "types.SimpleNamespace(x=step(point.x), y=point.«y¦x»)",
            "dataclasses.replace(point, «x¦y»=step(point.x))",
            "type(point)(step(point.x), point.«y¦z»)",
            "point.__class__(**{**dataclasses.asdict(point), '«x¦y»': step(point.x)})",
            "type(point)(*[f(n) for f, n in zip((step, «int¦step»), dataclasses.astuple(point))])",
            "type(point)(functools.lru_cache(step)(vars(point)['«x¦y»']), copy.deepcopy(point).y)",
            "type(point)(step(*[point.x] * «step.__code__.co_argcount¦2»), point.y)",
            "type(point)(step(point.x) if «inspect.isfunction¦inspect.isclass»(step) else 0, point.y)",
            "setattr(point, '_was', point.x) or setattr(point, 'x', step(point.«_was¦_is»)) or point",
        ],
    ),
}
CLAIMS = {
    "cell": """
        Cell(1, 2) == Cell(1, 2) != Cell(1, 3) and Cell(1, 2).column == 2
        Cell(1, 2) != None and Cell(1, 2) != "1, 2"
        Cell(1, 2) != (1, 2)
        Cell(1, 2) not in [None, 3, (2, 1)]
        board()[Cell(1, 2)] == "X" and Cell(4, None) in board()
        Cell(2, 3) not in board()
        (4, None) not in board()
        len({Cell(1, 2), Cell(1, 2), copy.copy(Cell(1, 2))}) == 1
        isinstance(Cell(1, 2), abc.Hashable)
        not isinstance(Cell(1, 2), abc.Sequence)
        max([Cell(1, 2), Cell(2, 0), Cell(0, 5)]).row == 2 and Cell(1, 2) <= Cell(1, 2)
        matched(Cell(1, 2)) == 3
    """,
    "colour": """
        after(Colour.RED) is Colour.GREEN and after(Colour.GREEN) != Colour.GREEN
        [colour.name for colour in Colour] == ["RED", "GREEN"]
        Colour.RED != 1 and Colour.RED != "red"
        {Colour.RED: 1}[Colour["RED"]] and Colour.RED in Colour and Colour.RED
        isinstance(Colour.RED, enum.Enum) and not isinstance(Colour.RED, numbers.Number)
    """,
    "squares": """
        squares(4) == [0, 1, 4, 9]
        squares(4) != (0, 1, 4, 9)
        list(squares(4)) == [0, 1, 4, 9] and sum(squares(3)) == 5
        9 in squares(4) and 2 not in squares(4)
        len(squares(4)) == 4 and squares(4)[-1] == 9 and not squares(0)
        isinstance(squares(1), abc.Sequence) and isinstance(squares(1), typing.Sized)
        not isinstance(squares(1), abc.Iterator | abc.Hashable)
        squares(2) + [5] == [0, 1, 5]
        squares(3) == pytest.approx([0, 1, 4])
        matched(squares(2)) == 1
    """,
    "tally": """
        tally(list("aba")) == {"a": 2, "b": 1}
        tally(list("ab")) == collections.OrderedDict(a=1, b=1)
        tally(list("aba")).get("a") == 2 and "c" not in tally(["a"])
        sorted(tally(list("aba")).items()) == [("a", 2), ("b", 1)]
        dict(tally(["a"])) == {**tally(["a"])} == {"a": 1}
        isinstance(tally([]), abc.MutableMapping) and isinstance(tally([]), dict)
        json.loads(json.dumps([tally(["a"])])) == [{"a": 1}]
    """,
    "letters": """
        letters("aba") == {"a", "b"} and letters("ab") != ["a", "b"]
        letters("ab") <= set("abc") and {"a"} < letters("ab")
        letters("ab") - {"b"} == {"a"} and set("abc") & letters("ab") == {"a", "b"}
    """,
    "total": """
        total([1, 2]) == 3 and total([1, 2]) != 4
        2 < total([1, 2]) < 4 and total([1, 2]) > 2
        abs(total([1, 2]) - 3) < 0.1 and 1 + total([1, 2]) * 2 == 7
        total([1, 2]) == pytest.approx(3) and math.isclose(total([1, 2]), 3)
        {3: "three"}[total([1, 2])] and round(total([1, 2])) == 3
        isinstance(total([1]), numbers.Integral)
    """,
    "title": """
        title("ada l") == "Ada L" and title("ada") in ("Ada", "Bo")
        title("ada").startswith("Ad") and "da" in title("ada") and title("ada")[1:] == "da"
        f"<{title('ada')}>" == "<" + title("ada") + ">" == "<Ada>"
        title("ada") in "Ada Lovelace" and re.match("Ad", title("ada"))
    """,
    "chain": """
        length(chain(3)) == 3
        length(chain(600)) == 600
    """,
    "bag": """
        2 in Bag(1, 2) and 0 not in Bag(1, 2)
        Bag(1) != None
        Bag(1) != [1] and not Bag(1) == [1]
        list(Bag(1) + Bag(2)) == [1, 2] and len(Bag(1, 1)) == 2
        isinstance(Bag(), abc.Iterable) and not isinstance(Bag(), abc.Container)
    """,
    "error": """
        "full" in str(pytest.raises(Refused, refuse, "full").value)
        pytest.raises(ValueError, refuse, "full").value.args == ("full",)
    """,
    "moved": """
        (lambda point: (point.x, point.y))(moved(Point(1, 5), lambda x: x + 1)) == (2, 5)
    """,
}
_TEST_HEADER = """\
import collections, copy, dataclasses, enum, json, math, numbers, re, typing
from collections import abc
import pytest
from {module} import Bag, Cell, Colour, Refused, after, board, chain, length, letters, moved, refuse
from {module} import squares, tally, title, total

@dataclasses.dataclass
class Point:
    x: int
    y: int

def matched(value):
    match value:
        case Cell(first, second) | [first, second]:
            return first + second
"""
_CHOICE = re.compile("«(.*?)¦(.*?)»")


def suite(module):
    claims = [claim.strip() for text in CLAIMS.values() for claim in text.strip().splitlines()]
    tests = (f"def test_{number}():\n    assert {claim}\n" for number, claim in enumerate(claims))
    return _TEST_HEADER.format(module=module) + "".join(tests), claims


def _written(style, mistake=None):
    places = iter(range(len(style)))
    return _CHOICE.sub(lambda choice: choice[2 if next(places) == mistake else 1], style) + "\n"


def reference():
    return HEADER + "".join(_written(styles[0]) for styles in PARTS.values())


def solution(seed):
    """Successive seeds go through every style, and plant a mistake in about half of the parts."""
    dice = random.Random(seed)
    chosen = [styles[(seed + 1) % len(styles)] for styles in PARTS.values()]
    mistakes = [dice.randint(0, 2 * style.count("¦")) for style in chosen]
    return HEADER + "".join(map(_written, chosen, mistakes))
