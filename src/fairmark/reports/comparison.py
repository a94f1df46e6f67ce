"""Lines expected output up against actual output, and finds the characters that differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from fairmark.model.results import Difference
from fairmark.model.text import Text, say
from fairmark.reports.visible import (
    PLAIN,
    Cell,
    Line,
    Span,
    cells,
    coloured,
    marked_line,
    plain_line,
    split_lines,
)

# An output this short is shown whole, so that a board is never cut.
_WHOLE_LINES = 40
_CONTEXT_LINES = 10
_MOST_ROWS = 100
# Matching is quadratic, and the text is the student's.
_MOST_LINES_MATCHED = 240
_MOST_CELLS_MATCHED = 120
_LONGEST_LINE = 300
_LEAD_IN = 40
_CUT = Span("…", stand_in=True)

_Pair: TypeAlias = tuple[int | None, int | None]


class Side(NamedTuple):
    number: int
    line: Line


class Row(NamedTuple):
    """A side is None where it lacks the line. With neither side, the row stands for lines left out."""

    expected: Side | None = None
    actual: Side | None = None
    differs: bool = False


@dataclass(frozen=True)
class Comparison:
    subject: Text
    rows: tuple[Row, ...]
    numbered: bool
    notes: tuple[Text, ...]


class _Output:
    def __init__(self, text: str, first_line: int) -> None:
        self.lines = split_lines(text)
        self.first_line = first_line
        self.inks = [PLAIN]
        for line in self.lines:
            self.inks.append(coloured(line, self.inks[-1])[1] if "\x1b" in line else self.inks[-1])

    def cells(self, index: int | None) -> list[Cell]:
        return [] if index is None else cells(self.lines[index], self.inks[index])

    def raw_cells(self, index: int | None) -> list[Cell]:
        return [] if index is None else [(character, PLAIN) for character in self.lines[index]]

    def side(self, index: int | None, line: Line) -> Side | None:
        return None if index is None else Side(index + self.first_line, line)

    def unmarked(self, index: int) -> Side | None:
        line = self.lines[index]
        if len(line) > _LONGEST_LINE:
            return self.side(index, _window(self.cells(index), set(), 0))
        return self.side(index, plain_line(line, self.inks[index]))


def compare(difference: Difference) -> Comparison:
    expected = _Output(difference.expected, difference.first_line)
    actual = _Output(difference.actual, difference.first_line)
    compared = list(actual.lines)
    for accepted in difference.accepted_lines:
        if accepted < min(len(compared), len(expected.lines)):
            compared[accepted] = expected.lines[accepted]
    pairs = _paired(expected.lines, compared)
    differs = [e is None or a is None or expected.lines[e] != compared[a] for e, a in pairs]
    rows = []
    for index in _worth_showing(differs):
        e, a = (None, None) if index is None else pairs[index]
        if index is not None and differs[index]:
            rows.append(_differing_row(expected, e, actual, a))
        elif e is not None and a is not None:
            rows.append(Row(expected.unmarked(e), actual.unmarked(a)))
        else:
            rows.append(Row())
    numbered = len(pairs) > 1 or difference.first_line > 1
    return Comparison(_subject(difference), tuple(rows), numbered, _notes(difference) or _legend(rows))


def _subject(difference: Difference) -> Text:
    return {
        "value": say("Value"),
        "text": say("Text"),
        "stdout": say("Output"),
        "stderr": say("Error output"),
        "exit_status": say("Exit status"),
        "file": say("File {file}", file=difference.file),
    }[difference.subject]


def _legend(rows: Sequence[Row]) -> tuple[Text, ...]:
    sides = (side for row in rows if row.differs for side in (row.expected, row.actual) if side)
    shown = "".join(span.text for side in sides for span in side.line if span.stand_in)
    if set(shown).isdisjoint("␣→↵"):
        return ()
    return (say("In the marked parts, ␣ is a space, → a tab and ↵ a line end."),)


def _notes(difference: Difference) -> tuple[Text, ...]:
    """Name the differences that are easiest to stare past."""
    if difference.expected == difference.actual:
        return ()
    expected, actual = (
        "".join(run for run, _ in coloured(text)[0]) for text in (difference.expected, difference.actual)
    )
    if expected == actual:
        return (say("Only the colours differ."),)
    if _differ_only_in_spacing(expected, actual):
        return (say("Only spaces or line ends differ: ␣ is a space, → a tab and ↵ a line end."),)
    if len(expected) != len(actual):
        return ()
    unlike = {(wanted, got) for wanted, got in zip(expected, actual, strict=True) if wanted != got}
    # Both ways, because the ohm sign and the capital omega have one small letter.
    if all(wanted.swapcase() == got and got.swapcase() == wanted for wanted, got in unlike):
        return (say("Only upper and lower case differ."),)
    if all(normalize("NFKC", wanted) == normalize("NFKC", got) for wanted, got in unlike):
        wanted, got = (f"U+{ord(character):04X}" for character in min(unlike))
        return (
            say(
                "These characters only look alike: yours is {got}, and not {wanted}.", got=got, wanted=wanted
            ),
        )
    return ()


def _differ_only_in_spacing(expected: str, actual: str) -> bool:
    """Not so where blanks are a drawing's background, and something in it has moved."""
    if not expected.split() or "".join(expected.split()) != "".join(actual.split()):
        return False
    lines = expected.split("\n"), actual.split("\n")
    if len(lines[0]) != len(lines[1]):
        return True
    is_on_its_line = all("".join(e.split()) == "".join(a.split()) for e, a in zip(*lines, strict=True))
    return is_on_its_line and sorted(expected) != sorted(actual)


def _paired(expected: list[str], actual: list[str]) -> list[_Pair]:
    start = _common_start(expected, actual)
    end = start + _MOST_LINES_MATCHED
    # A last line that lacks only its end still belongs beside its twin.
    left, right = ([line.removesuffix("\n") for line in lines[start:end]] for lines in (expected, actual))
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    pairs: list[_Pair] = [(index, index) for index in range(start)]
    for _, e1, e2, a1, a2 in matcher.get_opcodes():
        pairs += zip_longest(range(start + e1, start + e2), range(start + a1, start + a2))
    pairs += zip_longest(range(end, len(expected)), range(end, len(actual)))
    if len(expected) == len(actual):
        # A board's rows resemble each other, so matching may slide them; keep them level unless far worse.
        slid = sum(e is None or a is None or expected[e] != actual[a] for e, a in pairs)
        if sum(e != a for e, a in zip(expected, actual, strict=True)) <= 2 * slid:
            return [(index, index) for index in range(len(expected))]
    return pairs


def _worth_showing(differs: list[bool]) -> list[int | None]:
    """Indices of the rows near a difference, with None for each stretch left out."""
    if len(differs) <= _WHOLE_LINES:
        return list(range(len(differs)))
    shown: list[int | None] = []
    for index in range(len(differs)):
        if len(shown) >= _MOST_ROWS:
            return shown if shown[-1] is None else [*shown, None]
        if any(differs[max(0, index - _CONTEXT_LINES) : index + _CONTEXT_LINES + 1]):
            shown.append(index)
        elif not shown or shown[-1] is not None:
            shown.append(None)
    return shown


def _differing_row(expected: _Output, e: int | None, actual: _Output, a: int | None) -> Row:
    left, right = expected.cells(e), actual.cells(a)
    if left == right:
        # Different colour codes with the same effect: only the codes themselves can show it.
        left, right = expected.raw_cells(e), actual.raw_cells(a)
    if e is None or a is None:
        left_marks, right_marks = _whole(left), _whole(right)
    else:
        left_marks, right_marks = _differing_cells(left, right)
    first = _common_start(left, right)
    start = max(0, first - _LEAD_IN) if max(len(left), len(right)) > _LONGEST_LINE else 0
    return Row(
        expected.side(e, _window(left, left_marks, start)),
        actual.side(a, _window(right, right_marks, start)),
        differs=True,
    )


def _whole(line: list[Cell]) -> set[int]:
    """The marks of a line that the other side lacks. A blank one has only its end to show."""
    return _between_words(line, {i for i, (c, _) in enumerate(line) if c != "\n"} or {0})


def _differing_cells(left: list[Cell], right: list[Cell]) -> tuple[set[int], set[int]]:
    start = _common_start(left, right)
    tail = _common_start(left[start:][::-1], right[start:][::-1])
    left_marks, right_marks = set(range(start, len(left) - tail)), set(range(start, len(right) - tail))
    in_place = {i for i in left_marks & right_marks if left[i] != right[i]}
    if len(left) == len(right) and len(in_place) <= max(4, len(left_marks) // 2):
        return in_place, in_place
    if max(len(left_marks), len(right_marks)) <= _MOST_CELLS_MATCHED:
        middles = left[start : len(left) - tail], right[start : len(right) - tail]
        matcher = SequenceMatcher(None, *middles, autojunk=False)
        # Unrelated lines share letters by chance, and marking around those is confetti.
        if matcher.ratio() >= 0.6:
            for e, a, size in matcher.get_matching_blocks():
                left_marks -= set(range(start + e, start + e + size))
                right_marks -= set(range(start + a, start + a + size))
    return _between_words(left, left_marks), _between_words(right, right_marks)


def _between_words(line: list[Cell], marks: set[int]) -> set[int]:
    """Unmark a lone space between two marked words: it is not news, and dots there hinder reading."""
    return {
        i
        for i in marks
        if (line[i : i + 1] and line[i][0] != " ")
        or not all(j in marks and not line[j][0].isspace() for j in (i - 1, i + 1))
    }


def _window(line: list[Cell], marks: set[int], start: int) -> Line:
    end = start + _LONGEST_LINE
    shown = marked_line(line[start:end], {mark - start for mark in marks})
    return (_CUT,) * (start > 0) + shown + (_CUT,) * (len(line) > end)


def _common_start(left: Sequence[object], right: Sequence[object]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(left), len(right)))
