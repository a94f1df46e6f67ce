"""Which of a student's calls lead to the student's own functions."""

from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePosixPath

from fairmark.languages.capabilities.usage import Body, Invocation

_ITSELF = ("self", "this", "cls")


class CallGraph:
    def __init__(self, bodies: Sequence[Body]) -> None:
        self._by_name: dict[str, list[Body]] = {}
        for body in bodies:
            self._by_name.setdefault(body.name, []).append(body)
        self._places = {body.owner for body in bodies} | {PurePosixPath(body.file).stem for body in bodies}
        imported = (part for body in bodies for one in body.imports for part in one.name.split("."))
        self._libraries = set(imported) - self._places

    def targets(self, call: Invocation, caller: Body) -> list[Body]:
        """Any function of the student's that it may mean."""
        named = self._by_name.get(call.name, []) or self._by_name.get("__init__", [])
        named = [body for body in named if call.name in (body.name, body.owner)]
        named = [b for b in named if None in (b.parameters, call.arguments) or b.parameters == call.arguments]
        holder = call.receiver.rpartition(".")[2]
        if not call.receiver:
            # Where overloads count, a method is called by its bare name too.
            is_reached = (not b.is_method or b.parameters is not None or b.name != call.name for b in named)
            found = [body for body, reached in zip(named, is_reached, strict=True) if reached]
            return [b for b in found if (b.file, b.owner) == (caller.file, caller.owner)] or found
        if call.receiver in _ITSELF or call.receiver == "super":
            own = [body for body in named if body.owner == caller.owner]
            inherited = [body for body in named if body.owner and body.owner != caller.owner]
            return inherited if call.receiver == "super" else own or inherited
        if holder in self._places:
            return [body for body in named if holder in (body.owner, PurePosixPath(body.file).stem)]
        is_library = call.receiver.partition(".")[0] in self._libraries or holder[:1].isupper()
        return [] if is_library else [body for body in named if body.is_method]

    def reached_from(self, first: Iterable[Body]) -> list[Body]:
        found = dict.fromkeys(first)
        waiting = list(found)
        while waiting:
            body = waiting.pop()
            called = (target for call in body.invocations for target in self.targets(call, body))
            new = [other for other in dict.fromkeys((*body.nested, *called)) if other not in found]
            found |= dict.fromkeys(new)
            waiting += new
        return list(found)

    def recursion(self, bodies: Sequence[Body], *, surely: bool) -> tuple[Body, int] | None:
        """A call that leads back to its caller. One on another object may as well be a library's method."""
        calls = {body: dict(self._calls(body, surely)) for body in bodies}
        try:
            TopologicalSorter(calls).prepare()
        except CycleError as error:
            callee, caller = error.args[1][:2]
            return caller, calls[caller][callee]
        return None

    def _calls(self, body: Body, surely: bool) -> Iterator[tuple[Body, int]]:
        for call in reversed(body.invocations):
            is_sure = call.receiver in ("", *_ITSELF) or call.receiver.rpartition(".")[2] in self._places
            if (is_sure and call.arguments is not None) or not surely:
                yield from ((target, call.line) for target in self.targets(call, body))
