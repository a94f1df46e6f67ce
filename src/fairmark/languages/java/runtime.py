"""A submission's JVMs in its sandbox."""

import json
import math
import re
from dataclasses import dataclass, replace
from typing import Any

from fairmark.languages.base import Build, Runtime
from fairmark.languages.host import Host
from fairmark.languages.java import diagnostics, footprint
from fairmark.languages.java.build import JavaBuild, class_name
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.options import SERVICE_THREADS
from fairmark.model import faults
from fairmark.model.assignment import Limits
from fairmark.model.errors import MachineError
from fairmark.model.faults import Fault
from fairmark.model.results import Frame
from fairmark.model.spelling import folded
from fairmark.sandbox.backends import Backend
from fairmark.sandbox.base import Launch, Process, Usage

# Wording each one reads its whole file.
_MOST_ERRORS = 20
_START_UP = Limits(seconds=60, wall_seconds=60, memory_mb=math.inf, disk_mb=math.inf)


@dataclass
class _Jvm:
    process: Process
    # The limits that are fixed when it starts.
    fixed: Limits
    # What it had used when its present check began.
    before: Usage


class JavaRuntime(Runtime):
    def __init__(self, build: JavaBuild, backend: Backend) -> None:
        tools = build.tools
        self.sandbox = backend.open(visible=(*tools.jdk.folders, tools.folder, *tools.libraries))
        self.build = build
        self._footprint = footprint.of(build.own, can_list_open_files=self.sandbox.confined)
        self._idle: list[_Jvm] = []

    def start(self, limits: Limits) -> "JavaHost":
        fixed = replace(limits, seconds=0, wall_seconds=None)
        jvm = next((idle for idle in self._idle if idle.fixed == fixed), None)
        if jvm:
            self._idle.remove(jvm)
        return JavaHost(self, jvm or self._launch(fixed), limits)

    def switch_to(self, build: Build) -> bool:
        assert isinstance(build, JavaBuild)
        before, self.build = self._footprint, build
        self._footprint = footprint.of(build.own, can_list_open_files=self.sandbox.confined)
        idle, self._idle = self._idle, []
        for jvm in idle:
            if self._footprint == before and self._takes_the_classes(jvm):
                self._idle.append(replace(jvm, before=jvm.process.usage(at_rest=True)))
            else:
                jvm.process.close()
        return True

    def _takes_the_classes(self, jvm: _Jvm) -> bool:
        host = Host(jvm.process, _START_UP, self.sandbox.scratch)
        try:
            host.send({"op": "reset", "args": [], "submission": self._submission()})
            return host.receive().get("return") is True
        except Fault:
            return False

    def _submission(self) -> dict[str, Any]:
        build = self.build
        return {
            **build.own.for_host(),
            "paths": {name: compiled.path for name, compiled in build.own.classes.items()},
            "resources": [f"{self.sandbox.scratch.tree}/{folder}" for folder in build.resource_folders],
            "far_reaching": self._footprint.far_reaching,
            "opens_files": self._footprint.opens_files,
            "frameworks": [known.adapter for known in build.tools.frameworks],
        }

    def keep(self, jvm: _Jvm) -> None:
        self._idle.append(jvm)
        if len(self._idle) > 2:
            self._idle.pop(0).process.close()

    def _launch(self, fixed: Limits) -> _Jvm:
        build, scratch = self.build, self.sandbox.scratch
        argv = build.tools.host_command(fixed.memory_mb, scratch.temporary, self._footprint.uses_descriptors)
        process = self.sandbox.start(Launch(fixed, argv, SERVICE_THREADS))
        starting = Host(process, _START_UP, scratch)
        try:
            starting.send(self._submission())
            starting.receive()
        except Fault as fault:
            complaint = (starting.stderr + starting.stdout).decode(errors="replace").strip()[:300] or fault
            raise MachineError(f"Java did not start in the sandbox: {complaint}") from None
        return _Jvm(process, fixed, process.usage())

    def program(self, mains: tuple[str, ...], driver: str | None) -> tuple[str, str | None]:
        if driver:
            return next(one.name for one in self.build.driver_sources if one.path == driver), driver
        if main := self.build.find_program(mains):
            return main, None
        programs = [one.stem for one in self.build.sources if re.search(r"\bmain\s*\(", one.code)]
        files = [f"{stem}.java" for stem in programs if folded(stem) not in self.build.expected]
        raise faults.missing("", f"{class_name(mains[0]).replace('.', '/')}.java", files)

    def compile_errors(self) -> list[Fault]:
        problems = [problem for problem in self.build.own.problems.values() if not problem.spare]
        return [
            diagnostics.students_fault(problem, self.build.sources) for problem in problems[:_MOST_ERRORS]
        ]

    def close(self) -> None:
        while self._idle:
            self._idle.pop().process.close()
        super().close()


class JavaHost(Host):
    """One check's turn in a JVM."""

    # The limit is on the heap, which the JVM enforces. This much more is for its code, classes and stacks.
    overhead_mb = 256

    def __init__(self, runtime: JavaRuntime, jvm: _Jvm, limits: Limits) -> None:
        super().__init__(jvm.process, limits, runtime.sandbox.scratch)
        self.build = runtime.build
        self._runtime = runtime
        self._jvm = jvm
        self._callers = Compiled()
        self._busy = False
        self._spent = False
        self._reusable = False

    def send(self, message: dict[str, Any]) -> None:
        if message.get("op") == "run" and message["args"][3]:
            message = self.along_with(self.build.drivers, message["args"][0], message)
        self._busy = True
        super().send(message)

    def along_with(
        self, instructors: Compiled, name: str, message: dict[str, Any], **more: object
    ) -> dict[str, Any]:
        """Add to a request the instructor's class that it runs."""
        self._callers = instructors.needed_by([name])
        if name not in instructors.classes:
            # A student's class of the same name must not run in its place.
            raise self._compile_fault(self._callers.lost.get(name.partition("$")[0]))
        return {**message, "extra": {**self._callers.for_host(), **more}}

    def receive(self) -> dict[str, Any]:
        while "spent" in (message := super().receive()):
            self._spent = True
        self._busy = False
        if message.get("fault") == "missing" and type(near := message.get("candidates")) is list:
            message["candidates"] = [name for name in near if folded(str(name)) not in self.build.expected]
        if message.get("fault") in ("private", "instance", "array"):
            raise diagnostics.misdeclared(message["fault"], message.get("name"))
        if message.get("fault") == "barred":
            raise diagnostics.barred(message.get("name"), faults.read_frames(message))
        if message.get("fault") == "broken":
            raise self._compile_fault(message.get("problem"))
        return message

    def _compile_fault(self, number: object) -> Fault:
        build = self.build
        if type(number) is int and number in build.own.problems:
            return diagnostics.students_fault(build.own.problems[number], build.sources)
        if type(number) is int and number in self._callers.problems:
            return diagnostics.callers_fault(self._callers.problems[number], build)
        return self.abort(faults.garbled())

    def usage(self) -> Usage:
        return self._of_this_check(self.process.usage())

    def _of_this_check(self, total: Usage) -> Usage:
        before = self._jvm.before
        # Without a cap, code that keeps the collector busy would never be stopped.
        spared = min(total.spared_seconds - before.spared_seconds, self.limits.seconds + 1)
        return replace(total, seconds=total.seconds - before.seconds - spared)

    def release(self) -> Usage:
        clean = not self._spent and not self._busy and self._reset()
        total = self.process.usage(at_rest=clean)
        usage = self._of_this_check(total)
        self._reusable = clean and total.processes <= 1 and total.exit_status is None
        if self._reusable:
            self._jvm.before = total
        else:
            self.process.kill()
        return usage

    def _reset(self) -> bool:
        try:
            self.send({"op": "reset", "args": []})
            return self.receive().get("return") is True and not self._spent
        except Fault:
            return False

    def close(self) -> Fault | None:
        was_open = not self.closed
        fault = super().close()
        if was_open and self._reusable and not fault:
            self._runtime.keep(self._jvm)
        elif was_open and self._reusable:
            self.process.close()
        return fault

    def dispose(self) -> None:
        if not self._reusable:
            self.process.close()

    def position(self) -> tuple[Frame, ...]:
        try:
            last = json.loads(self.process.trace.read_new(1 << 24).splitlines()[-1])
            stale = last["event"] == "running" and self.process.usage().exit_status is not None
            return () if stale else faults.read_frames(last)
        except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
            return ()
