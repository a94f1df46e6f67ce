"""`ignore_prompts`: gives a program its input line by line, and leaves out what it printed to ask."""

import re
from dataclasses import dataclass

from fairmark.attempts.programs import Program

_ASKING = re.compile(
    rb"[:?>] *\r?\n$|^\W*(please|enter|type|input|give|choose|intro|ingres|escri|entr|teclea|elige|tria)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Turn:
    """What a program printed before it read or ended, less what was surely a prompt."""

    text: bytes
    # A whole line after `text`, which came just before a read and may have been the prompt.
    last_line: bytes = b""


def converse(program: Program, stdin: bytes) -> list[Turn]:
    lines, turns, taken = iter(stdin.splitlines(keepends=True)), [], 0
    while program.exit_status is None:
        turns.append(_turn(bytes(program.host.stdout[taken:]), program.prompt))
        taken = len(program.host.stdout)
        program.give(next(lines, b""))
    return [*turns, Turn(bytes(program.host.stdout[taken:]))]


def _turn(printed: bytes, prompt: str) -> Turn:
    if prompt and printed.endswith(stated := prompt.encode(errors="replace")):
        return Turn(printed.removesuffix(stated))
    start = printed.rfind(b"\n", 0, len(printed) - 1) + 1
    is_sure = not printed.endswith(b"\n") or _ASKING.search(printed[start:])
    return Turn(printed[:start], b"" if is_sure else printed[start:])


def without_prompts(turns: list[Turn], expected: bytes | None = None) -> bytes:
    """Given the expected text, a line before a read is a prompt too if that text does not hold it."""
    known = None if expected is None else set(expected.splitlines())
    kept = (known is None or turn.last_line.rstrip(b"\r\n") in known for turn in turns)
    return b"".join(turn.text + turn.last_line * keep for turn, keep in zip(turns, kept, strict=True))
