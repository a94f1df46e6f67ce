"""The judge's end of the warm compiler, which has a sandbox of its own."""

from collections.abc import Collection, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from fairmark.languages.host import Host
from fairmark.languages.java import options, shadows
from fairmark.languages.java.compiled import Compiled, CompiledClass, Problem
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.model.assignment import Limits
from fairmark.model.errors import MachineError
from fairmark.model.faults import Fault
from fairmark.sandbox.backends import Backend
from fairmark.sandbox.base import MEGABYTE, Launch, Process, Sandbox

# A whole submission normally takes a hundredth of this.
CPU_SECONDS = 15
MOST_SOURCE_MB = 16
_MOST_FILES_GIVEN_UP = 3
# The compiler keeps to its own limits, and names the file that passes one. These hold if it does not.
_BACKSTOP = Limits(seconds=8 * CPU_SECONDS, wall_seconds=300, memory_mb=options.COMPILER_HEAP_MB + 512)


class Compiler:
    def __init__(self, tools: Tools, backend: Backend) -> None:
        self._tools, self._backend = tools, backend
        self._jars = set(tools.libraries)
        self._sandbox: Sandbox | None = None
        self._process: Process | None = None

    def compile(
        self,
        sources: Sequence[Source],
        jars: Sequence[Path],
        against: Compiled,
        asked: Collection[str] = (),
        tests: bool = False,
    ) -> Compiled:
        """Whatever compiles of `sources`. Their problems are numbered after those of `against`.

        Of the classes of `against`, only those whose folded names were `asked` for may hide a library's.
        """
        if not self._jars.issuperset(jars):
            self.close()
            self._jars.update(jars)
        problems: dict[int, Problem] = {}
        lost = dict(against.lost)
        left = {source.path: source for source in sources}
        for source in _past_the_limit(sources):
            lost[left.pop(source.path).name] = number = against.next_problem + len(problems)
            problems[number] = Problem(
                source.path, 1, 0, f"the sources pass the limit of {MOST_SOURCE_MB} MB"
            )
        made_public = shadows.used_from_other_packages(against.classes, sources, asked)
        while left:
            first = against.next_problem + len(problems)
            request = {
                "sources": {path: source.for_compiler() for path, source in left.items()},
                "library": {name: compiled.code for name, compiled in against.classes.items()},
                "shadows": shadows.suspects(against.classes, sources, asked),
                "made_public": made_public,
                "jars": [str(jar) for jar in jars],
                "lost": lost,
                "first_problem": first,
                "tests": tests,
                "seconds": CPU_SECONDS,
            }
            reply = self._ask(request)
            if "stuck" not in reply:
                problems |= {first + n: Problem(**fields) for n, fields in enumerate(reply["problems"])}
                classes = {name: CompiledClass(**fields) for name, fields in reply["classes"].items()}
                return Compiled(classes, problems, reply["lost"], made_public)
            self.close()
            if reply["stuck"] is None:
                raise MachineError(f"The Java compiler failed: {reply['why']}")
            message = f"javac failed with {reply['why']}" if reply["why"] else "javac never finished"
            problems[first] = Problem(reply["stuck"], 1, 0, message)
            for path in [reply["stuck"]] if len(problems) < _MOST_FILES_GIVEN_UP else list(left):
                lost[left.pop(path).name] = first
        return Compiled({}, problems, lost)

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        # It may have been killed while it waited, for no fault of this submission's.
        for _ in range(2):
            host = self._connect()
            try:
                host.send(request)
                return host.receive()
            except BaseException as error:
                # Its next reply would belong to this submission.
                self._process = None if host.closed else self._process
                self.close()
                if not isinstance(error, Fault):
                    raise
                complaint = (host.stderr + host.stdout).decode(errors="replace").strip()[:500] or str(error)
        raise MachineError(f"The Java compiler stopped: {complaint}")

    def _connect(self) -> Host:
        tools = self._tools
        self._sandbox = self._sandbox or self._backend.open((*tools.jdk.folders, tools.folder, *self._jars))
        self._process = self._process or self._sandbox.start(Launch(_BACKSTOP, tools.compiler_command()))
        limits = _BACKSTOP.changed({"seconds": self._process.usage().seconds + _BACKSTOP.seconds})
        return Host(self._process, limits, self._sandbox.scratch)

    def close(self) -> None:
        for part in (self._process, self._sandbox):
            if part:
                part.close()
        self._process = self._sandbox = None


def _past_the_limit(sources: Sequence[Source]) -> list[Source]:
    """The largest, until the rest fit."""
    ranked = sorted(sources, key=lambda source: len(source.text))
    totals = accumulate(len(source.text) for source in ranked)
    return [source for source, total in zip(ranked, totals, strict=True) if total > MOST_SOURCE_MB * MEGABYTE]
