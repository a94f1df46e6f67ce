"""Puts what a test does with proxies into the transcript, in words close to the test's own."""

from collections import deque
from typing import Any

from fairmark.attempts.showing import show
from fairmark.boundary.hosts.connection import Connection
from fairmark.boundary.proxies.failed_imports import FailedImport
from fairmark.boundary.proxies.objects import NAMED, RemoteClass, RemoteFunction, RemoteModule
from fairmark.boundary.remote import is_remote
from fairmark.model import faults
from fairmark.model.faults import Fault
from fairmark.model.text import say, shortened

_ROOM, _SMALL = 160, 1 << 64
_SIGNS = {
    "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "add": "+", "sub": "-", "mul": "*",
    "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "and": "&", "or": "|", "matmul": "@",
}  # fmt: skip
_UNSPOKEN = frozenset(("bool", "dir", "format", "exit"))


class Narrator:
    def __init__(self, connection: Connection) -> None:
        self._transcript = connection.attempt.transcript
        self._notation = self._transcript.notation
        self._connection = connection
        self._labels: dict[int, str] = {}
        # The latest results, by which a failed comparison tells the actual value from the expected one.
        self.results: deque[object] = deque(maxlen=2)

    def label(self, value: Any) -> str | None:
        if type(value) is FailedImport:
            return "?"
        if not is_remote(value):
            return None
        if id(value) in self._labels:
            return self._labels[id(value)]
        if issubclass(type(value), NAMED):
            return str(value.__name__)
        _, parent, name = self._connection.registry.origins.get(id(value), (None, None, ""))
        if parent is not None:
            return self._member(parent, name)
        channel = self._connection.channel
        if channel and id(value) in channel.codec.member_names:
            return channel.codec.member_names[id(value)]
        return value.__name__ if type(value) is RemoteFunction else f"<{type(value).__name__}>"

    def show(self, value: object) -> str:
        if type(value) is int and -_SMALL < value < _SMALL:
            return repr(value)
        if value is None or type(value) is bool:
            return self._notation.constant(value)
        return show(value, self.label, _ROOM)

    def read(self, target: object, name: str, value: object) -> object:
        text = self._member(target, name)
        if type(value) is RemoteFunction:
            self._labels[id(value)] = text
        elif not self._connection.attempt.importing and not self.has_a_name(value):
            self.returned(text, value)
        return value

    def assignment(self, target: object, name: str, value: object) -> str:
        return f"{self.label(target)}.{self._notation.member(name)} = {self.show(value)}"

    def call(self, callee: Any, args: tuple[object, ...], named: dict[str, object]) -> str:
        new = self._notation.new if isinstance(callee, RemoteClass) else ""
        return self.call_of(f"{new}{self.label(callee) or callee.__name__}", args, named)

    def method_call(
        self, target: object, name: str, args: tuple[object, ...], named: dict[str, object]
    ) -> str:
        return self.call_of(self._member(target, name), args, named)

    def call_of(self, name: str, args: tuple[object, ...], named: dict[str, object]) -> str:
        arguments = [*map(self.show, args)]
        if named:
            arguments += [f"{key}={self.show(value)}" for key, value in named.items()]
        return f"{name}({', '.join(arguments)})"

    def operation(self, name: str, target: object, operands: tuple[object, ...]) -> str | None:
        if name in _UNSPOKEN:
            return None
        subject, *others = map(self.show, (target, *operands))
        if name in _SIGNS:
            return f"{subject} {_SIGNS[name]} {others[0]}"
        if name == "getitem":
            return f"{subject}[{others[0]}]"
        if name == "contains":
            return f"{others[0]} in {subject}"
        if name == "str":
            return self._notation.as_text(subject)
        return f"{name}({', '.join([subject, *others])})"

    def returned(self, text: str | None, value: object) -> object:
        if text is not None:
            self.results.append(value)
            # Reading one item of a returned collection is the test's business, not a step to repeat.
            minor = text.startswith("<")
            if (
                is_remote(value)
                and not self.has_a_name(value)
                and id(value) not in self._labels
                and not minor
            ):
                noun = "function" if type(value) is RemoteFunction else type(value).__name__
                mention = self._labels[id(value)] = self._transcript.mention(noun)
                self._transcript.record(text, "", made=mention)
            else:
                self._transcript.record(text, self.show(value), minor=minor)
        return value

    def raised(self, text: str | None, error: BaseException) -> None:
        if text is not None:
            result = self.error_text(error) if isinstance(error, Exception | SystemExit) else ""
            self._transcript.record(text, result, raised=bool(result))

    def error_text(self, error: BaseException) -> str:
        channel = self._connection.channel
        message = channel.codec.messages.get(id(error)) if channel else None
        message = shortened(message if message is not None else "" if is_remote(error) else str(error), 500)
        return f"{type(error).__name__}: {message}".removesuffix(": ").replace("\0", "")

    def fault_for(self, error: BaseException) -> Fault | None:
        """What to tell the student, if it was the student's code that raised `error`."""
        channel = self._connection.channel
        if channel and id(error) in channel.crashes:
            return channel.crashes[id(error)]
        if channel is None or id(error) not in channel.origins or id(error) not in channel.codec.messages:
            return None
        frames = channel.origins[id(error)]
        sentence = say("Your code raised {error}.", error=self.error_text(error).rstrip("."))
        return Fault("failed", sentence, *faults.where(frames), frames=frames)

    def _member(self, parent: object, name: str) -> str:
        name = self._notation.member(name)
        return name if type(parent) is RemoteModule else f"{self.label(parent)}.{name}"

    def has_a_name(self, value: object) -> bool:
        channel = self._connection.channel
        return issubclass(type(value), NAMED) or bool(channel and id(value) in channel.codec.member_names)
