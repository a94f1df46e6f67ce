"""The lines of a marker's file. Each is one action, in JSON, and is never changed once written."""

import re
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal, TypeAlias

import msgspec

FORMAT = 1
# The subject of the edits that concern the whole class.
EVERYONE = ""

_Name = Annotated[str, msgspec.Meta(min_length=1)]
_POINTS = re.compile(r"-?\d{1,60}(\.\d{1,60}|/[1-9]\d{0,60})?")

Topic: TypeAlias = tuple[str, ...]


class Heading(msgspec.Struct):
    """The first line."""

    fairmark_marks: int
    assignment: str


class _Edit(
    msgspec.Struct,
    tag_field="kind",
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    # The ids of the actions whose word on this topic it takes the place of. Any other stands beside it.
    replaces: tuple[str, ...] = ()


class Mark(_Edit, tag="mark", frozen=True):
    """A check's rubric items, or else its points. With neither, it takes a mark back."""

    student: _Name
    # The fingerprint of the work that the marker saw.
    work: str
    check: str
    items: tuple[str, ...] = ()
    points: str | float | None = None
    reason: str = ""

    def __post_init__(self) -> None:
        if self.points is not None:
            exact(self.points)
            if self.items:
                raise ValueError("A mark has `items` or `points`, not both")

    @property
    def topic(self) -> Topic:
        return "mark", self.check


class ItemPoints(_Edit, tag="item", frozen=True):
    """Changes what a rubric item is worth, or adds one."""

    check: str
    item: _Name
    points: str | float

    def __post_init__(self) -> None:
        exact(self.points)

    @property
    def student(self) -> str:
        return EVERYONE

    @property
    def topic(self) -> Topic:
        return "item", self.check, self.item


class Reply(_Edit, tag="answer", frozen=True):
    """The answer to a doubt. An empty one takes it back."""

    student: _Name
    work: str
    question: str
    column: Literal["use", "handed in"]
    answer: str
    choices: tuple[str, ...] = ()

    @property
    def topic(self) -> Topic:
        return "answer", self.question


class Comment(_Edit, tag="comment", frozen=True):
    """On a line, or with no file on the work as a whole. An empty text takes it back."""

    student: _Name
    work: str
    key: str
    text: str
    file: str = ""
    line: Annotated[int, msgspec.Meta(ge=0)] = 0
    # The line as it read.
    source: str = ""

    @property
    def topic(self) -> Topic:
        return "comment", self.key


Edit: TypeAlias = Mark | ItemPoints | Reply | Comment


class Action(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: _Name
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    by: _Name
    why: str = ""
    edits: tuple[Edit, ...] = ()
    # The id of an action that no longer counts.
    undoes: str = ""


def exact(points: str | float) -> Fraction:
    if not _POINTS.fullmatch(str(points)):
        raise ValueError(f"The points '{points}' are not a number, such as 2.5")
    return Fraction(str(points))


def spelled(points: Fraction) -> str:
    """What `exact` reads back: 0.5, but 1/3."""
    if 10**9 % points.denominator:
        return str(points)
    return f"{Decimal(points.numerator) / points.denominator:f}"
