"""`check50.run`: a conversation with one command."""

import numbers
import re
import signal
from collections.abc import Callable, Mapping
from typing import Any, Self

from fairmark.kinds.check50.api.regex import decimal
from fairmark.kinds.check50.check_run import current_run
from fairmark.kinds.check50.failures import EOF, Failure, Mismatch, failure, quoted
from fairmark.kinds.check50.terminal import END_OF_INPUT
from fairmark.model.faults import ended
from fairmark.model.text import say, shortened, storable

_BEFORE_TYPING = 0.5
_LAST_WAIT = 10
_INPUT_KEPT = 4000


class Process:
    """Output is matched once the program rests, so the verdict does not depend on how it came in pieces."""

    def __init__(self, command: str, env: Mapping[str, object] | None = None) -> None:
        self._run = current_run()
        self._run.log.append(f"$ {command}")
        self._terminal = self._run.start(command, env or {})
        # The latest match took in a prompt that it did not need.
        self._has_prompted = False

    @property
    def exitcode(self) -> int | None:
        """None for a signal too."""
        status = self._terminal.exit_status
        return None if status is None or status < 0 else status

    def stdin(
        self, line: object, str_line: str | None = None, prompt: bool = True, timeout: float = 3
    ) -> Self:
        terminal = self._terminal
        if prompt:
            self._wait(timeout, lambda: terminal.is_at_rest and (terminal.unread or self._has_prompted))
            if not (terminal.unread or self._has_prompted):
                raise Failure(say("Your program must ask for input with a prompt here, but it printed none."))
            terminal.unread = ""
        else:
            self._wait(_BEFORE_TYPING, lambda: terminal.is_at_rest)
        self._has_prompted = False
        terminal.type(END_OF_INPUT if line is EOF else f"{line}\n".encode())
        shown = str_line if str_line is not None else "^D" if line is EOF else line
        self._run.attempt.stdin = storable(shortened(f"{self._run.attempt.stdin}{shown}\n", _INPUT_KEPT))
        return self

    def stdout(
        self,
        output: Any = None,
        str_output: object = None,
        regex: bool = True,
        timeout: float = 3,
        show_timeout: bool = False,
    ) -> "Self | str":
        if output is None:
            self._await_end(timeout)
            return self._take().lstrip("\n")
        if output is EOF:
            self._await_end(timeout, heeds_a_crash=False)
            if rest := self._take():
                raise Mismatch(EOF, rest)
            return self
        output = output.read() if hasattr(output, "read") else output
        if isinstance(output, numbers.Number):
            source = decimal(output) if regex else re.escape(str(output))
        else:
            source = output if regex else re.escape(output)
        pattern = re.compile(source.replace("\n", "\r\n"), re.DOTALL)
        self._expect(pattern, output if str_output is None else str_output, timeout)
        return self

    def reject(self, timeout: float = 1) -> Self:
        terminal = self._terminal
        self._wait(timeout, lambda: terminal.wants_input)
        if terminal.closed:
            self._heed_a_crash()
            raise Failure(say("Your program must reject this input and ask again, but it ended."))
        return self

    def exit(self, code: int | None = None, timeout: float = 5) -> "Self | int | None":
        self._await_end(timeout)
        if code is None:
            return self.exitcode
        if self.exitcode is None:
            raise self._crash()
        if self.exitcode != code:
            raise Failure(
                say(
                    "Your program's exit status was {actual}, not {expected}.",
                    actual=self.exitcode,
                    expected=code,
                )
            )
        return self

    def kill(self) -> Self:
        self._run.stop(self._terminal)
        return self

    def let_it_rest(self) -> None:
        """Not check50's: for whoever reads what the program has written so far."""
        self._run.wait(self._terminal, _LAST_WAIT, lambda: self._terminal.is_at_rest)

    def _expect(self, pattern: re.Pattern[str], shown: object, timeout: float) -> None:
        terminal, tried = self._terminal, None

        def matches() -> bool:
            nonlocal tried
            is_new, tried = tried != len(terminal.unread), len(terminal.unread)
            return is_new and bool(pattern.search(terminal.unread))

        self._wait(timeout, lambda: terminal.is_at_rest and matches())
        if found := pattern.search(terminal.unread):
            lines, _, last = terminal.unread.rpartition("\n")
            self._has_prompted = bool(last and lines and pattern.search(f"{lines}\n"))
            terminal.unread = terminal.unread[found.end() :]
        elif terminal.closed:
            status = terminal.exit_status or 0
            raise Mismatch(shown, self._take(), help=self._crash().sentence if status < 0 else None)
        elif terminal.wants_input:
            raise Mismatch(shown, self._take(), help=say("Your program was waiting for more input."))
        else:
            sentence = say(
                "Your program did not print {expected} within {limit} s.",
                expected=quoted(shown),
                limit=f"{timeout:g}",
            )
            raise failure("timeout", sentence)

    def _wait(self, seconds: float, until: Callable[[], object]) -> None:
        terminal = self._terminal
        self._run.wait(terminal, seconds, lambda: not terminal.is_text or until())
        if not terminal.is_text:
            raise Failure(say("Your program printed bytes that are not UTF-8 text."))

    def _await_end(self, timeout: float, heeds_a_crash: bool = True) -> None:
        terminal = self._terminal
        self._wait(timeout, lambda: terminal.closed)
        if terminal.wants_input:
            raise Failure(say("Your program must end here, but it was waiting for more input."))
        if not terminal.closed:
            raise failure("timeout", say("Your program did not end within {limit} s.", limit=f"{timeout:g}"))
        if heeds_a_crash:
            self._heed_a_crash()

    def _heed_a_crash(self) -> None:
        if self._terminal.exit_status == -signal.SIGSEGV:
            raise self._crash()

    def _crash(self) -> Failure:
        return failure("crashed", ended(self._terminal.exit_status or -signal.SIGKILL).reason[0])

    def _take(self) -> str:
        text, self._terminal.unread = self._terminal.unread, ""
        return text.replace("\r\n", "\n")
