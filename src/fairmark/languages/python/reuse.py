"""The process that rests between two checks, and the judge's rules on when it may serve the next."""

from contextlib import suppress
from dataclasses import dataclass, replace

from fairmark.languages.host import Host
from fairmark.languages.wire import frames
from fairmark.model.assignment import Limits
from fairmark.model.faults import Fault
from fairmark.sandbox.base import Process
from fairmark.sandbox.scratch import Scratch

# The kernel's backstops count over the life of a process. They have more room than this above the limits.
_MOST_SECONDS, _MOST_PRINTED = 2.0, 256 * 1024
# A reset runs the student's finalisers.
_RESETTING = Limits(seconds=0.25, wall_seconds=0.25, output_kb=0, memory_mb=1 << 20, disk_mb=1 << 20)
_MOST_FAILED_RESETS = 3
_RESET = frames.pack({"op": "reset"})


@dataclass
class Interpreter:
    """One Python process, and what earlier checks have used of it."""

    process: Process
    limits: Limits
    # It says so before it runs any of the student's code. Nothing that it says later makes this true again.
    is_reusable: bool
    measured_seconds: float = 0
    # Since that was measured, it has served for this long, which is the most that it can have used.
    unmeasured_seconds: float = 0
    printed: int = 0

    @property
    def used_seconds(self) -> float:
        return self.measured_seconds + self.unmeasured_seconds


class RestingPlace:
    """Holds at most one interpreter, of one submission."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._resting: Interpreter | None = None
        # Whether the check is hidden. None until that is known, when nothing is kept.
        self.hidden: bool | None = None
        self._failed_resets = 0

    def start_over(self) -> None:
        """For other sources."""
        self.dismiss()
        self._failed_resets = 0

    def begin_check(self, hidden: bool) -> None:
        if self.hidden and not hidden:
            self.dismiss()
        self.hidden = hidden

    def keep(self, interpreter: Interpreter, was_hidden: bool | None) -> None:
        """It resets itself while the judge goes on."""
        is_worn = interpreter.measured_seconds > _MOST_SECONDS or interpreter.printed > _MOST_PRINTED
        is_hopeless = self._failed_resets >= _MOST_FAILED_RESETS
        if is_worn or is_hopeless or self._resting or was_hidden is None or was_hidden != self.hidden:
            interpreter.process.close()
        else:
            interpreter.process.write(_RESET, 0)
            self._resting = interpreter

    def take(self, limits: Limits) -> Interpreter | None:
        if self._resting and self._resting.limits != limits:
            self.dismiss()
        interpreter, self._resting = self._resting, None
        if interpreter is None:
            return None
        backstop = replace(_RESETTING, seconds=interpreter.used_seconds + _RESETTING.seconds)
        resetting = Host(interpreter.process, backstop, self._scratch)
        with suppress(Fault):
            if resetting.receive().get("ready") is True:
                self._failed_resets = 0
                return interpreter
        resetting.close()
        self._failed_resets += 1
        return None

    def dismiss(self) -> None:
        if self._resting:
            self._resting.process.close()
            self._resting = None
