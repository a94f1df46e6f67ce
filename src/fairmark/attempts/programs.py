"""Runs the student's program: all at once, or as a dialogue."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from fairmark.attempts.context import Attempt, Examination, current
from fairmark.course.loading import driver_for
from fairmark.languages.finding.folders import under
from fairmark.languages.host import Ended
from fairmark.languages.wire.pauses import asks_for_a_key
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.results import Frame, Step
from fairmark.model.text import from_bytes, say, shortened, storable

Main = str | Sequence[str] | None


class Program:
    """One run. With `stdin` it runs to its end; without, it stops whenever it wants input."""

    def __init__(
        self,
        attempt: Attempt,
        args: Sequence[str],
        stdin: bytes | None,
        main: Main,
        driver: str | None = None,
    ) -> None:
        self._attempt = attempt
        self.exit_status: int | None = None
        # What it asked with at its latest read, where the language can tell.
        self.prompt = ""
        assignment, build = attempt.examination.assignment, attempt.examination.build
        runtime = attempt.examination.runtime
        mains = (main,) if isinstance(main, str) else tuple(main or ())
        driver_file = driver and driver_for(assignment, driver, attempt.language)
        attempt.stdin = from_bytes((stdin or b"")[:4000])
        try:
            entry, driver_entry = attempt.inquire(_entry, mains, driver_file)
        except Fault as fault:
            raise attempt.keep(fault) from None
        if not driver_file:
            paths = under(build.start, attempt.files)
            attempt.command = (
                shlex.join([*runtime.argv(), *args])
                if runtime.argv()
                else attempt.transcript.notation.command(
                    attempt.language, entry.removeprefix(build.start), args, paths
                )
            )
        self.host = attempt.start_host()
        given = None if stdin is None else ["bytes", stdin.hex()]
        self._advance({"op": "run", "args": [entry, ["tuple", list(args)], given, driver_entry]})

    def give(self, line: bytes) -> None:
        if line:
            self.host.allow_a_pause()
        self._advance({"return": ["bytes", line.hex()]})

    def _advance(self, message: dict[str, Any]) -> None:
        try:
            self.host.send(message)
            while (reply := self.host.receive()).get("op") == "pause":
                self.host.send({"return": self._skips_pause(reply.get("args"))})
            self.exit_status = self._status(reply)
        except Ended as ending:
            if ending.exit_status < 0:
                raise self._attempt.keep(ending) from None
            self.exit_status = ending.exit_status
        except Fault as fault:
            self.host.close()
            raise self._attempt.keep(fault) from None
        if self.exit_status is not None and (late := self.host.close()):
            raise self._attempt.keep(late)

    def _skips_pause(self, prompt: object) -> bool:
        """A last "Press Enter to exit" is no part of the output, unless the reference has one here too."""
        printed = self.host.stdout
        if prompt == [""]:
            # The program printed its prompt beforehand.
            start = printed.rfind(b"\n", 0, len(printed) - 1) + 1
            words = from_bytes(bytes(printed[start:]))
        else:
            start, words = len(printed), str(prompt)
        if not asks_for_a_key(words) or self._attempt.allows("pause"):
            return False
        del printed[start:]
        return True

    def _status(self, reply: dict[str, Any]) -> int | None:
        try:
            if reply.get("op") == "read":
                self.prompt = str(reply.get("prompt", ""))
                return None
            if "fault" in reply:
                raise faults.read_fault(reply, self.host.limits.memory_mb)
            if "raise" in reply:
                name, message = _error(reply)
                notation = self._attempt.transcript.notation
                lacks_input = notation.is_end_of_input(name, message)
                if lacks_input and not notation.foresees_last_read and self._skips_pause([""]):
                    return 0
                raise _crash(name, message, faults.read_frames(reply), lacks_input)
            if type(reply["return"]) is int:
                return reply["return"]
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        raise faults.garbled()


def _entry(examination: Examination, mains: tuple[str, ...], driver: str | None) -> tuple[str, str | None]:
    return examination.runtime.program(
        mains or examination.build.mains or examination.assignment.main, driver
    )


def _error(reply: dict[str, Any]) -> tuple[str, object]:
    _, _, kind, _, message, *_ = reply["raise"]
    return str(kind[1] if kind[0] == "type" else kind[3] if len(kind) > 3 else "Exception"), message


def _crash(name: str, message: object, frames: tuple[Frame, ...], lacks_input: bool) -> Fault:
    error = storable(shortened(f"{name}: {message}" if message else name, 500))
    reason = [say("Your program crashed with {error}.", error=error.rstrip(".")), *faults.where(frames)]
    if lacks_input:
        reason.append(say("It asks for more input than this check gives it."))
    return Fault("crashed", *reason, frames=frames)


def _text(data: bytes | bytearray) -> str:
    return from_bytes(bytes(data)).replace("\r\n", "\n")


@dataclass(frozen=True)
class Completed:
    """What a finished program left."""

    stdout: str
    stderr: str
    exit_status: int


def run(*args: str, stdin: str = "", main: Main = None, driver: str | None = None) -> Completed:
    """Run the student's program to its end."""
    program = Program(current(), args, stdin.encode(), main, driver)
    if program.exit_status is None:
        raise current().keep(faults.garbled())
    return Completed(_text(program.host.stdout), _text(program.host.stderr), program.exit_status)


class Dialogue:
    """The student's program, waiting for its next line. It is closed when the check ends."""

    def __init__(self, args: Sequence[str], main: Main) -> None:
        self._attempt = current()
        self._steps: list[Step] = []
        self._read = 0
        self._host_number = len(self._attempt.hosts)
        self._attempt.steps = self._steps
        try:
            self._program = Program(self._attempt, args, None, main)
        finally:
            self.opening = self._record(None)

    @property
    def ended(self) -> bool:
        return self._program.exit_status is not None

    @property
    def exit_status(self) -> int | None:
        return self._program.exit_status

    @property
    def stderr(self) -> str:
        return _text(self._program.host.stderr)

    def send(self, line: str) -> str:
        """Type one line, and return what the program prints until it wants the next one, or ends."""
        if "\n" in line.removesuffix("\n"):
            raise ValueError("send() takes one line at a time")
        self._attempt.steps = self._steps
        if self.ended:
            sentence = say("Your program ended before it read the line {line}.", line=repr(line))
            raise self._attempt.keep(Fault("failed", sentence))
        try:
            self._program.give(line.removesuffix("\n").encode() + b"\n")
        finally:
            reply = self._record(line.removesuffix("\n"))
        return reply

    def end_input(self) -> str:
        """Close stdin, and return what the program prints until it ends."""
        self._attempt.steps = self._steps
        if self.ended:
            return ""
        try:
            while not self.ended:
                self._program.give(b"")
        finally:
            reply = self._record("^D")
        return reply

    def close(self) -> None:
        """Stop the program where it is. What it would have done next is not judged."""
        if late := self._program.host.close():
            raise self._attempt.keep(late)

    def blame(self, step: int) -> None:
        """If the check fails, open the report at this step (0 is the opening), and not at the latest."""
        self._attempt.steps = self._steps
        self._steps[:] = [replace(s, wrong=s is self._steps[step]) for s in self._steps]

    def _record(self, sent: str | None) -> str:
        if self._host_number == len(self._attempt.hosts):
            return ""
        printed = self._attempt.hosts[self._host_number].stdout
        reply, self._read = _text(printed[self._read :]), len(printed)
        self._steps.append(Step(sent, reply))
        return reply


def start(*args: str, main: Main = None) -> Dialogue:
    """Start the student's program, and wait until it wants input."""
    return Dialogue(args, main)
