"""Copies of a source file that tell which lines run, and that stop after a number of steps.

A traced program reports on its standard error, which reaches the judge however the program ends. A report is
a line of `MARK`, a word, and the word's fields:

    line FILE LINE          the first time that a line runs; FILE is the number that the file was given
    steps COUNT             each time that the count of lines run has doubled
    stopped                 at the limit, followed by
    late FILE LINE COUNT    for each line that ran in the second half
    call NAME ARGUMENTS     a call from a check, for `Replaying`; `call` alone if its values are not plain

A program could write these itself. It would change only which line of its own is suspected.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

MARK = "\x1efairmark "
FIRST_COUNT = 16
_REPORT = re.compile(rf"{MARK}(\w+) ?([^\r\n]*)")
_MOST_CALLS = 40

Place = tuple[str, int]
# A function's name, and its arguments as the language writes them.
PlainCall = tuple[str, str]


class Tracing(ABC):
    @abstractmethod
    def traced(self, source: bytes, number: int, steps: int, *, reports: bool) -> bytes:
        """Without `reports`, the copy writes only when it is stopped."""


@dataclass
class Trace:
    lines: set[Place] = field(default_factory=set)
    # At least as many as it took.
    steps: int = FIRST_COUNT
    stopped: bool = False
    late: dict[Place, int] = field(default_factory=dict)
    # Empty unless they are all that the check did.
    calls: tuple[PlainCall, ...] = ()


def read_trace(outputs: Sequence[bytes], files: Sequence[str]) -> Trace:
    """From the standard error of each host that a check used."""
    trace, calls = Trace(), []
    for word, rest in _REPORT.findall(b"\n".join(outputs).decode(errors="replace")):
        try:
            match [word, *rest.split(" ", 1 if word == "call" else 2)]:
                case "line", file, line:
                    trace.lines.add((files[int(file)], int(line)))
                case "late", file, line, count:
                    trace.late[files[int(file)], int(line)] = int(count)
                case "steps", count:
                    trace.steps += int(count)
                case "stopped", _:
                    trace.stopped = True
                case "call", name, *arguments:
                    calls.append((name, "".join(arguments)))
        except (ValueError, IndexError):
            continue
    if len(outputs) == 1 and len(calls) <= _MOST_CALLS and all(name for name, _ in calls):
        trace.calls = tuple(calls)
    return trace
