"""All that one run of a test asked of a submission, with the answers, and asking another submission the same.

In a class each question waits for the last answer, and they stop at the first that differs. So the student's
code learns nothing that the test itself would not have told it.
"""

import marshal
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from fairmark.attempts.context import Attempt, Examination, Inquiry, Observer, attempting
from fairmark.languages.host import Host, Reply, Stalled
from fairmark.model import faults
from fairmark.model.faults import Fault

# Pickled steps. Each is an action, its arguments, and the answer.
Conversation = bytes
_Step = tuple[str, tuple[Any, ...], object]
_TALK = ("send", "receive", "allow_a_pause")
_ON_A_HOST = (*_TALK, "close")
_MOST_STEPS, _MOST_BYTES = 100_000, 4 << 20
# Later versions write equal values in ways that depend on what else refers to them.
_MARSHAL_VERSION = 2


class TimedOut(Exception):
    """The test itself would wait for the same limit."""


class _Listener:
    """Gives each of a host's answers with what was printed since the last."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._out = self._err = 0

    def answer(self, action: str, reply: Any) -> bytes | None:
        if isinstance(reply, Fault):
            raise reply
        is_heard = action in ("receive", "close")
        return self.heard(Reply(reply, len(self._host.stdout), len(self._host.stderr))) if is_heard else None

    def heard(self, reply: Reply) -> bytes:
        message, out, err = reply
        if message and "frames" in message:
            # Where a line stands decides no pass, nor what else a missing name could have meant.
            message = {**message, "frames": bool(faults.read_frames(message))}
        if message and type(message.get("candidates")) is list:
            message = {**message, "candidates": None}
        printed = self._host.stdout[self._out : out], self._host.stderr[self._err : err]
        self._out, self._err = out, err
        return marshal.dumps((message, printed), _MARSHAL_VERSION)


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

    def learnt_otherwise(self) -> None:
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


class Asker:
    """`has_the_tests`: the student has the visible tests anyway, so their questions may go all at once."""

    def __init__(self, examination: Examination, has_the_tests: bool) -> None:
        self._examination, self._has_the_tests = examination, has_the_tests
        self._in_batches = True
        self._attempt: Attempt
        self._listeners: list[_Listener] = []

    def repeated(self, known: Sequence[Conversation]) -> Conversation | None:
        """The one that the submission answers in the same way from start to end. Raises TimedOut."""
        alike: list[tuple[Conversation, list[_Step]]] = [(each, pickle.loads(each)) for each in known]
        place = 0
        with ExitStack() as attempt:
            while alike and place < len(alike[0][1]):
                if not (taken := self._take(alike[0][1], place, attempt)):
                    return None
                alike = [one for one in alike if one[1][place : place + len(taken)] == taken]
                place += len(taken)
        return alike[0][0] if alike else None

    def _take(self, steps: list[_Step], place: int, attempt: ExitStack) -> list[_Step]:
        """The next steps, with this submission's answers. None of them if those cannot be had."""
        action, args, _ = steps[place]
        is_batch = action == "send" and self._in_batches
        try:
            if is_batch and (batch := self._batch(steps, place)):
                return batch
            return [(action, args, self._ask(action, args, attempt))]
        except Fault as fault:
            if is_batch and isinstance(fault, Stalled):
                self._in_batches = False
            elif fault.status == "timeout":
                raise TimedOut from None
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        return []

    def _ask(self, action: str, args: tuple[Any, ...], attempt: ExitStack) -> object:
        if action in _ON_A_HOST:
            reply = getattr(self._attempt.hosts[args[0]], action)(*args[1:])
            return self._listeners[args[0]].answer(action, reply)
        if action == "inquire":
            return args[0](self._examination, *args[1:])
        if action == "start":
            self._listeners.append(_Listener(self._attempt.start_host()))
        else:
            attempt.close()
            self._attempt = attempt.enter_context(attempting(self._examination, args[0], set(), args[1]))
            self._listeners = []
        return None

    def _batch(self, steps: list[_Step], place: int) -> list[_Step]:
        """What follows a silent import can give no answer away, so it need not wait either."""
        number, is_open = steps[place][1][0], self._has_the_tests and not self._attempt.hidden
        run: list[_Step] = []
        messages: list[dict[str, Any]] = []
        for index in range(place, len(steps)):
            action, args, _ = steps[index]
            must_wait = action == "send" and messages and not (is_open or _is_a_silent_import(run[-2:]))
            if action not in _TALK or args[0] != number or must_wait:
                break
            run.append(steps[index])
            messages += args[1:]
        if len(messages) < 2:
            return []
        if (replies := self._attempt.hosts[number].replies_to(messages)) is None:
            self._in_batches = False
            return []
        answers = [*map(self._listeners[number].heard, replies)][::-1]
        return [(action, args, answers.pop() if action == "receive" else None) for action, args, _ in run]


def _is_a_silent_import(exchange: list[_Step]) -> bool:
    match exchange:
        case [("send", (_, {"op": "import"}), _), ("receive", _, bytes(answer))]:
            message, printed = marshal.loads(answer)
            return "op" not in message and not any(printed)
    return False
