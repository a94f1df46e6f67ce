"""`ignore_prompts`: gives a program its input line by line, and leaves out what it printed to ask."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from fairmark.attempts.comparison import compare_text, right_lines
from fairmark.attempts.programs import Program
from fairmark.model.assignment import Comparison

_ASKING = re.compile(
    rb"""[:?]\s*$ | ^[^<]*>\s*$ | ^\W*(?:please|enter|give|choose|(?:input|type)[ ](?:an?|the|your|in)
    |introdu(?:ce|zca|eix)|ingres[ae]|escri(?:b[ae]|u)|entra|teclea|elige|tria)\b""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Turn:
    """What a program printed before it read or ended, less a prompt that it stated or left unfinished."""

    lines: list[bytes]
    has_prompted: bool = False
    reads: bool = True


def converse(program: Program, stdin: bytes) -> list[Turn]:
    lines, turns, taken = iter(stdin.splitlines(keepends=True)), [], 0
    while program.exit_status is None:
        turns.append(_turn(bytes(program.host.stdout[taken:]), program.prompt))
        taken = len(program.host.stdout)
        program.give(next(lines, b""))
    return [*turns, Turn([bytes(program.host.stdout[taken:])], reads=False)]


def _turn(printed: bytes, prompt: str) -> Turn:
    if prompt and printed.endswith(stated := prompt.encode(errors="replace")):
        rest = printed.removesuffix(stated)
    else:
        rest = printed[: printed.rfind(b"\n") + 1]
    return Turn(rest.splitlines(keepends=True), rest != printed)


def without_prompts(turns: list[Turn], expected: bytes | None, options: Comparison) -> bytes:
    """Given the expected text, more may be prompts. The reading that fits it best is taken."""
    plain = b"".join(b"".join(turn.lines[: -1 if _ends_asking(turn) else None]) for turn in turns)
    if expected is None or not compare_text(expected, plain, options):
        return plain
    known = set(map(_outline, expected.splitlines()))
    readings = [plain, *(b"".join(_answers(t, lines) for t in turns) for lines in (known, known - {b""}))]

    def fit(reading: bytes) -> tuple[bool, Fraction]:
        right, lines = right_lines(expected, reading, options)
        return not compare_text(expected, reading, options), Fraction(right, lines or 1)

    return max(dict.fromkeys(readings), key=fit)


def _ends_asking(turn: Turn) -> bool:
    return turn.reads and not turn.has_prompted and any(map(_ASKING.search, turn.lines[-1:]))


def _answers(turn: Turn, known: Collection[bytes]) -> bytes:
    """Less the unexpected lines at its end that ask or are blank. If none asks, any one line may have."""
    lines, has_prompted = list(turn.lines), turn.has_prompted
    while turn.reads and lines and _outline(lines[-1]) not in known:
        if has_prompted and lines[-1].strip() and not _ASKING.search(lines[-1]):
            break
        has_prompted |= bool(lines.pop().strip())
    return b"".join(lines)


def _outline(line: bytes) -> bytes:
    """What no option of a comparison lets differ."""
    return re.sub(rb"[-+]?\d[\d.]*", b"0", b"".join(line.lower().split()))
