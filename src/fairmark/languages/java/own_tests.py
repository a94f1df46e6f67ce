"""Runs a student's JUnit tests. One JVM holds them, and each request brings the classes of one version."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from fairmark.languages.base import Language
from fairmark.languages.capabilities.own_tests import Bench, OwnTests, Run, StudentTest, Version, line_in
from fairmark.languages.java import jars, jdk, shadows, sources
from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.language import Java
from fairmark.languages.java.runtime import JavaRuntime
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.languages.planted_bugs import PlantedBugs
from fairmark.model.assignment import Limits
from fairmark.model.errors import CourseError
from fairmark.model.faults import Fault
from fairmark.model.files import Files
from fairmark.model.text import Text, say
from fairmark.sandbox.backends import Backend

_JUNIT = ("org.junit.", "junit.framework.", "org.hamcrest.", "org.opentest4j.")
_KNOWN_ERRORS = frozenset(
    f"{name}Exception"
    for name in """Arithmetic ArrayIndexOutOfBounds ClassCast IllegalArgument IllegalState IndexOutOfBounds
    NoSuchElement NullPointer UnsupportedOperation""".split()  # noqa: SIM905
)


class JavaOwnTests(OwnTests):
    """The versions are compiled once for a whole class, by the judge's warm compiler."""

    def __init__(self, faults: PlantedBugs, language: Language) -> None:
        super().__init__(faults, language)
        assert isinstance(language, Java)
        self._compiler = language.compiler(faults.assignment)
        self._prepare = cache(Tools.prepare)
        self._declared = jars.declared(faults.assignment)
        layouts = {
            name: sources.arrange(files, faults.assignment) for name, files in faults.versions("java").items()
        }
        self._correct = layouts[None]
        self._instructors = [*self._correct.sources, *sources.read_sources(faults.assignment.provided)]
        self._asked = shadows.declared_in(self._instructors)
        self.compiled: dict[Version, Compiled] = {}
        for name, layout in layouts.items():
            self.compiled[name] = self._compiler.compile(layout.sources, self._declared, Compiled())
            for problem in self.compiled[name].problems.values():
                key = f"faults.{name}.java" if name else "correct"
                where = f"{problem.path}, line {problem.line}, does not compile"
                raise CourseError(f"{faults.file}: key '{key}': {where}: {problem.message}\nMend it.")

    def bench_for(self, handed_in: Files, backend: Backend) -> Callable[[Limits], Bench]:
        return partial(JavaBench, self, self._with_tests(handed_in), backend)

    def none_were_run(self) -> Text:
        return say("No tests of yours were run. Hand in JUnit 4 or 5 classes with @Test methods.")

    def defined_in(self, source: str) -> list[str]:
        return re.findall(r"\bvoid\s+([\w$]+)\s*\(", source)

    def _with_tests(self, handed_in: Files) -> JavaBuild | None:
        """A build whose own code is the student's tests, if there are any."""
        if not (tests := _tests_and_helpers(sources.read_sources(handed_in), self._instructors)):
            return None
        frameworks = jars.frameworks_of(tests)
        libraries = (
            *self._declared,
            *(j for one in frameworks for j in jars.of_framework(one, self._declared)),
        )
        own = self._compiler.compile(tests, libraries, self.compiled[None], self._asked, tests=True)
        data = {**handed_in, **self._correct.files}
        return JavaBuild(
            files={path: found for path, found in data.items() if not path.endswith((".java", ".class"))},
            tools=self._prepare(jdk.find(), frameworks, libraries),
            sources=tuple(tests),
            resource_folders=self._correct.resource_folders,
            expected=frozenset(),
            own=self._with_true_footprint(own),
            drivers=Compiled(),
            driver_sources=(),
            tests=Compiled(),
            test_sources=(),
        )

    def _with_true_footprint(self, own: Compiled) -> Compiled:
        """Using JUnit or the solution does not spend a JVM, but whatever any version uses counts."""
        versions = [version.classes for version in self.compiled.values()]
        theirs = {used for classes in versions for one in classes.values() for used in one.uses}
        known = {name for classes in versions for name in classes}
        classes = {
            name: replace(one, uses=[u for u in {*one.uses, *theirs} - known if not u.startswith(_JUNIT)])
            for name, one in own.classes.items()
        }
        return replace(own, classes=classes)


def _tests_and_helpers(handed_in: list[Source], solution: Sequence[Source]) -> list[Source]:
    """A class of the student's never stands in for one of the solution's."""
    taken = {source.stem for source in solution}
    reserved = ("fairmark.", "java.", *_JUNIT)
    others = {s.name: s for s in handed_in if s.stem not in taken and not s.name.startswith(reserved)}
    chosen = [source for source in others.values() if source.holds_tests]
    helpers: dict[str, list[Source]] = {}
    for source in others.values():
        if not source.holds_tests:
            helpers.setdefault(source.stem, []).append(source)
    for source in chosen:
        chosen += [one for word in re.findall(r"[\w$]+", source.code) for one in helpers.pop(word, ())]
    return chosen


class JavaBench(Bench):
    def __init__(
        self, versions: JavaOwnTests, build: JavaBuild | None, backend: Backend, limits: Limits
    ) -> None:
        self._versions, self._build, self._backend, self._limits = versions, build, backend, limits
        self.files = {source.path: source.text for source in build.sources} if build else {}

    @cached_property
    def _runtime(self) -> JavaRuntime:
        assert self._build
        return JavaRuntime(self._build, self._backend)

    def tests_in(self, file: str) -> list[StudentTest] | Run:
        own = self._runtime.build.own
        tests = []
        for name in sorted(name for name, one in own.classes.items() if one.path == file):
            if not name.rpartition("$")[2][:1].isdigit():
                reply = self._ask(file, None, "list_tests", name)
                if isinstance(reply, Run) or type(reply.get("tests")) is not dict:
                    return reply if isinstance(reply, Run) else Run("failed")
                tests += [StudentTest(file, f"{name}::{method}") for method in reply["tests"]]
        problem = next((problem for problem in own.problems.values() if problem.path == file), None)
        return Run("uncompiled", problem.line) if problem and not tests else tests

    def run(self, test: StudentTest, version: Version) -> Run:
        name, _, method = test.name.partition("::")
        secret = secrets.token_hex(16)
        reply = self._ask(test.file, version, "run_test", name, method, secret)
        if isinstance(reply, Run):
            return reply
        if reply.get("passed") == secret or reply.get("skipped"):
            return Run("skipped" if reply.get("skipped") else "passed")
        error = str(reply.get("error"))
        return Run("failed", self._failed_line(reply, test.file), error * (error in _KNOWN_ERRORS))

    def _failed_line(self, reply: dict[str, Any], file: str) -> int:
        own = {name for name, one in self._runtime.build.own.classes.items() if one.path == file}
        try:
            return line_in(next(line for name, line in reply["callers"] if name in own), self.files[file])
        except (LookupError, TypeError, ValueError, StopIteration):
            return 0

    def _ask(self, file: str, version: Version, action: str, *args: str) -> dict[str, Any] | Run:
        build = self._runtime.build
        # Sent with the request, the tests too get their `assert` statements switched on.
        classes = {**build.own.classes, **self._versions.compiled[version].classes}
        self._runtime.sandbox.scratch.reset(build.files)
        host = self._runtime.start(self._limits)
        try:
            host.send({"op": action, "args": list(args), "extra": Compiled(classes).for_host()})
            reply = host.receive()
        except Fault as fault:
            return self._after(fault, file)
        finally:
            late = host.close()
        return Run("limit") if late else reply

    def _after(self, fault: Fault, file: str) -> Run:
        if fault.status != "blocked":
            return Run("crashed" if fault.status == "crashed" else "limit")
        lines = [frame.line for frame in fault.frames if frame.file == file]
        return Run("uncompiled", line_in(lines[0], self.files[file]) if lines else 0)

    def close(self) -> None:
        if "_runtime" in vars(self):
            self._runtime.close()


CAPABILITY = JavaOwnTests
