"""All that one run of a test asked of a submission, with the answers, and asking another submission the same.

The questions go one at a time, and stop at the first answer that differs. So the student's code learns
nothing that the test itself would not have told it.
"""

import marshal
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from fairmark.attempts.context import Attempt, Examination, Inquiry, Observer, attempting
from fairmark.languages.host import Host
from fairmark.model import faults
from fairmark.model.faults import Fault

# Pickled steps. Each is an action, its arguments, and the answer.
Conversation = bytes
_Step = tuple[str, tuple[Any, ...], object]
_ON_A_HOST = ("send", "receive", "allow_a_pause", "close")
_MOST_STEPS, _MOST_BYTES = 100_000, 4 << 20
# Later versions write equal values in ways that depend on what else refers to them.
_MARSHAL_VERSION = 2


class Faulted(Exception):
    """The code passed a limit or crashed, which asking again would wait for again."""


class _Listener:
    """Does one host's steps, and gives each answer with what was printed since the last."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._out = self._err = 0

    def answer(self, action: str, reply: Any) -> object:
        if action not in ("receive", "close"):
            return None
        if isinstance(reply, Fault):
            raise reply
        if reply and "frames" in reply:
            # Where a line stands decides no pass.
            reply = {**reply, "frames": bool(faults.read_frames(reply))}
        printed = bytes(self._host.stdout[self._out :]), bytes(self._host.stderr[self._err :])
        self._out, self._err = len(self._host.stdout), len(self._host.stderr)
        return marshal.dumps((reply, printed), _MARSHAL_VERSION)


class Recorder(Observer):
    def __init__(self) -> None:
        # None while nothing is recorded, or once the run depends on more than can be asked again.
        self._steps: list[_Step] | None = None
        self._attempt: Attempt | None = None
        self._hosts = self._size = 0
        self._is_in_a_step = False

    @contextmanager
    def recording(self) -> Iterator[list[Conversation]]:
        """The list holds the conversation afterwards, if it can be repeated."""
        recorded: list[Conversation] = []
        self._steps, self._attempt, self._size = [], None, 0
        try:
            yield recorded
            with suppress(RecursionError):
                if self._steps is not None and len(data := pickle.dumps(self._steps)) <= _MOST_BYTES:
                    recorded.append(data)
        finally:
            self._steps = None

    def sources_read(self) -> None:
        self._steps = None

    def inquired(
        self, attempt: Attempt, inquiry: Inquiry[Any], args: tuple[Any, ...], answer: object
    ) -> None:
        self._note(attempt, "inquire", (inquiry, *args), answer)

    def host_started(self, attempt: Attempt, host: Host) -> None:
        self._note(attempt, "start", (), None)
        if self._steps is not None:
            listener, number = _Listener(host), self._hosts
            self._hosts += 1
            for action in _ON_A_HOST:
                vars(host)[action] = self._noting(attempt, number, listener, action, getattr(host, action))

    def _noting(
        self, attempt: Attempt, number: int, listener: _Listener, action: str, act: Callable[..., Any]
    ) -> Callable[..., Any]:
        def noted(*args: Any) -> Any:
            if self._is_in_a_step or self._steps is None:
                return act(*args)
            steps, self._steps, self._is_in_a_step = self._steps, None, True
            try:
                reply = act(*args)
            finally:
                self._is_in_a_step = False
            try:
                answer = listener.answer(action, reply)
            except (Exception, Fault):
                return reply
            # A last "Press Enter" is cut out of the output, and a path leads to the student's files.
            if not (type(answer) is bytes and (b"Path" in answer or (reply and reply.get("op") == "pause"))):
                self._steps = steps
                self._note(attempt, action, (number, *args), answer)
            return reply

        return noted

    def _note(self, attempt: Attempt, action: str, args: tuple[Any, ...], answer: object) -> None:
        if self._steps is None:
            return
        if attempt is not self._attempt:
            self._attempt, self._hosts = attempt, 0
            self._steps.append(("attempt", (attempt.limits, attempt.hidden), None))
        self._steps.append((action, args, answer))
        self._size += len(answer) if type(answer) is bytes else 0
        if len(self._steps) > _MOST_STEPS or self._size > _MOST_BYTES:
            self._steps = None


def repeated(known: Sequence[Conversation], examination: Examination) -> Conversation | None:
    """The one that this submission answers in the same way from start to end, if any. Raises Faulted."""
    alike: list[tuple[Conversation, list[_Step]]] = [(each, pickle.loads(each)) for each in known]
    with _Asker(examination) as asker:
        place = 0
        while alike and place < len(alike[0][1]):
            action, args, _ = alike[0][1][place]
            step = [(action, args, asker.ask(action, args))]
            alike = [one for one in alike if one[1][place : place + 1] == step]
            place += 1
    return alike[0][0] if alike else None


class _Asker(ExitStack):
    def __init__(self, examination: Examination) -> None:
        super().__init__()
        self._examination = examination
        self._attempt: Attempt
        self._listeners: list[_Listener] = []

    def ask(self, action: str, args: tuple[Any, ...]) -> object:
        """An answer that cannot be read equals none."""
        try:
            if action in _ON_A_HOST:
                reply = getattr(self._attempt.hosts[args[0]], action)(*args[1:])
                try:
                    return self._listeners[args[0]].answer(action, reply)
                except (LookupError, TypeError, ValueError, OverflowError):
                    return self
            if action == "inquire":
                return args[0](self._examination, *args[1:])
            if action == "start":
                self._listeners.append(_Listener(self._attempt.start_host()))
            else:
                self.close()
                self._attempt = self.enter_context(attempting(self._examination, args[0], set(), args[1]))
                self._listeners = []
        except Fault as fault:
            if fault.status == "blocked":
                return self
            raise Faulted from None
        return None
