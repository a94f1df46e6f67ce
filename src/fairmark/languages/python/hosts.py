"""The judge's end of a Python host."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fairmark.languages.host import Host, Reply
from fairmark.languages.python.guest.sources import DRIVER_FOLDER
from fairmark.languages.python.reuse import Interpreter, RestingPlace
from fairmark.languages.python.salvage import Salvager
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.sandbox.base import Usage
from fairmark.sandbox.scratch import Scratch

_STACK_LINE = re.compile(r'^  File "(.+)", line (\d+) in (.+)$', re.MULTILINE)
# The main thread's ends at our own first frame, or is cut short.
_WHOLE_STACK = re.compile(rb'^  (?:File "<string>", line \d+ in <module>|\.\.\.)\n\Z', re.MULTILINE)
_MOST_REPEATED = 20_000
# So much time is too little to be worth asking the sandbox how much of it was used.
_NEGLIGIBLE = 0.025
# Such code starts no process and opens no file, and the kernel bounds its memory. So it needs less watching.
_WHILE_CONTAINED = 0.1
_REST_IN_A_BATCH = 0.1

Message = dict[str, Any]


class PythonHost(Host):
    """One check's turn in an interpreter."""

    def __init__(self, interpreter: Interpreter, scratch: Scratch, resting_place: RestingPlace) -> None:
        super().__init__(interpreter.process, interpreter.limits, scratch)
        self._interpreter, self._resting_place = interpreter, resting_place
        self._is_hidden = resting_place.hidden
        self._began = time.monotonic()
        self._unanswered = 0
        self._may_rest = self._waits_for_input = False
        if interpreter.is_reusable:
            self.inspection_seconds = _WHILE_CONTAINED

    def send(self, message: Message) -> None:
        self._unanswered += "op" in message
        self._waits_for_input = False
        super().send(message)

    def receive(self) -> Message:
        while "spent" in (message := super().receive()):
            self._interpreter.is_reusable, self.inspection_seconds = False, Host.inspection_seconds
        if "replies" not in message:
            self._note(message)
        return message

    def replies_to(self, messages: list[Message]) -> list[Reply] | None:
        self._unanswered += sum("op" in message for message in messages)
        limits, out, err = self.limits, len(self.stdout), len(self.stderr)
        # The rest that a dialogue may take at each line cannot be told from a longer one.
        self.limits = replace(limits, wall_seconds=min(limits.idle_seconds, _REST_IN_A_BATCH))
        try:
            Host.send(self, {"batch": messages})
            (first_out, first_err), *rest = PythonHost.receive(self)["replies"]
            replies = [Reply({**m}, out + int(o - first_out), err + int(e - first_err)) for m, o, e in rest]
        except (LookupError, TypeError, ValueError, OverflowError):
            raise self.abort(faults.garbled()) from None
        finally:
            self.limits = limits
        for reply in replies:
            self._note(reply.message)
        return replies

    def _note(self, reply: Message) -> None:
        self._unanswered -= "op" not in reply
        self._waits_for_input = reply.get("op") == "read"
        if reply.get("fault", "missing") != "missing":
            self._interpreter.is_reusable = False

    def usage(self) -> Usage:
        return self._of_this_check(self.process.usage())

    def written_bytes(self) -> float:
        """Code that leaves its host reusable has no way to open a file."""
        return 0 if self._may_rest else super().written_bytes()

    def _of_this_check(self, total: Usage) -> Usage:
        return replace(total, seconds=max(0.0, total.seconds - self._interpreter.used_seconds))

    def release(self) -> Usage:
        interpreter = self._interpreter
        if not interpreter.is_reusable or self._unanswered > self._waits_for_input:
            return self._of_this_check(self.process.kill())
        unmeasured = interpreter.unmeasured_seconds + time.monotonic() - self._began
        if unmeasured < min(_NEGLIGIBLE, self.limits.seconds):
            interpreter.unmeasured_seconds, self._may_rest = unmeasured, True
            return Usage()
        total = self.process.usage(at_rest=True)
        if total.processes > 1 or total.exit_status is not None:
            return self._of_this_check(self.process.kill())
        usage = self._of_this_check(total)
        interpreter.measured_seconds, interpreter.unmeasured_seconds, self._may_rest = total.seconds, 0, True
        return usage

    def close(self) -> Fault | None:
        fault = super().close()
        may_rest, self._may_rest = self._may_rest, False
        if may_rest and fault:
            self.process.close()
        elif may_rest:
            self._interpreter.printed += len(self.stdout) + len(self.stderr)
            self._resting_place.keep(self._interpreter, self._is_hidden)
        return fault

    def dispose(self) -> None:
        if not self._may_rest:
            super().dispose()

    def position(self) -> tuple[Frame, ...]:
        stack = self.process.trace.read_new(1 << 16)
        if not stack and self.process.interrupt():
            for pause in (0.001, 0.002, *[0.01] * 50):
                time.sleep(pause)
                before, stack = stack, stack + self.process.trace.read_new(1 << 16)
                if _WHOLE_STACK.search(stack) or (stack and stack == before and pause >= 0.01):
                    break
        root = f"{self.scratch.tree}/"
        lines = _STACK_LINE.findall(stack.decode(errors="replace"))
        own = [
            [path.removeprefix(root), line[:9], function]
            for path, line, function in reversed(lines)
            if path.startswith(root) and DRIVER_FOLDER not in path
        ]
        return faults.read_frames({"frames": own})


class SalvagingHost(PythonHost):
    """Plain Python until an import fails. Then a process that salvages takes over, and is sent the same."""

    def __init__(
        self,
        interpreter: Interpreter,
        scratch: Scratch,
        resting_place: RestingPlace,
        salvager: Salvager,
        restart: Callable[[], Interpreter],
        has_usual_limits: bool,
    ) -> None:
        super().__init__(interpreter, scratch, resting_place)
        self._salvager, self._restart = salvager, restart
        self._has_usual_limits = has_usual_limits
        # What was sent, with None for each answer. It is dropped once this process cannot be replaced.
        self._history: list[Message | None] | None = None if salvager.is_needed else []
        self._request: Message = {}
        self._latest: Message = {}

    def send(self, message: Message) -> None:
        self._latest = message
        if "op" in message:
            self._request = message
        self._remember(message)
        super().send(message)

    def receive(self) -> Message:
        try:
            message = self._next()
        except Fault as fault:
            if not self._may_start_again(any(frame.function == "<module>" for frame in fault.frames)):
                raise
            if self._has_usual_limits and self._has_only_imported:
                self._salvager.note(fault)
            return self._start_again()
        if (
            self._history is not None
            and _is_failure(message)
            and self._may_start_again(_is_of_a_module(message))
        ):
            return self._start_again()
        self._remember(None)
        return self.receive() if "load_failed" in message else message

    def replies_to(self, messages: list[Message]) -> list[Reply] | None:
        """An import that fails among them is not salvaged."""
        if self._salvager.is_needed:
            return None
        self._history = None
        return super().replies_to(messages)

    def _remember(self, message: Message | None) -> None:
        if self._history is not None:
            self._history.append(message)
            if len(self._history) > _MOST_REPEATED:
                self._history = None

    @property
    def _runs_a_program(self) -> bool:
        return self._request.get("op") in ("run", "compile") or "script" in self._request

    @property
    def _has_only_imported(self) -> bool:
        """Then the time went into loading. An "extra" before the import only sets the host up."""
        actions = {message.get("op") for message in self._history or () if message}
        return self._request.get("op") == "import" and actions <= {"import", "getattr", "extra"}

    def _may_start_again(self, was_loading: bool) -> bool:
        """Not once the test has answered a call in this request: it would be called twice."""
        was_loading = was_loading or self._request.get("op") == "import"
        is_repeatable = self._history is not None and self._latest is self._request
        return was_loading and is_repeatable and not self._runs_a_program

    def _start_again(self) -> Message:
        history, self._history = self._history or [], None
        self.abort(faults.garbled())
        super().__init__(self._restart(), self.scratch, self._resting_place)
        for message in history:
            if message is None:
                self._next()
            else:
                self.send(message)
        return self.receive()

    def _next(self) -> Message:
        """The next message that is not about salvage."""
        while "salvage" in (message := super().receive()):
            file = message["salvage"]
            is_wanted = self._salvager.is_needed and not self._runs_a_program
            try:
                plan = self._salvager.plan(file) if is_wanted and file in list(self._salvager.files) else None
            except Fault as fault:
                raise self.abort(fault) from None
            super().send({"return": plan})
        if "needs" in message:
            try:
                raise self.abort(faults.needs_left_out(message["needs"]))
            except (LookupError, TypeError, ValueError, OverflowError):
                raise self.abort(faults.garbled()) from None
        return message


def _is_failure(message: Message) -> bool:
    if "fault" in message:
        return bool(message["fault"] != "missing")
    return "raise" in message or "load_failed" in message or message.get("op") == "read"


def _is_of_a_module(message: Message) -> bool:
    """It may be one that a function imports."""
    frames = message.get("frames")
    at_top_level = type(frames) is list and any(type(f) is list and f[2:] == ["<module>"] for f in frames)
    return at_top_level or "load_failed" in message or message.get("fault") in ("compile", "load")
