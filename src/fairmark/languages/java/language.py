"""Java's side of the language interface."""

import base64
import glob
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from fairmark.languages.base import Build, Language, Runtime
from fairmark.languages.java import diagnostics, gradescope, jars, jdk, junit_sources, shadows, sources
from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.compiler import Compiler
from fairmark.languages.java.runtime import JavaRuntime
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.languages.reading import Reading
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, fingerprint, write_tree
from fairmark.sandbox.backends import Backend


class Java(Language):
    def __init__(self) -> None:
        self._workshops: dict[Path, _Workshop] = {}

    def toolchain(self, assignment: Assignment) -> str:
        return self._workshop(assignment).versions

    def modules(self, reference: Files) -> tuple[str, ...]:
        return sources.top_level_names(reference)

    def build(
        self,
        files: Files,
        assignment: Assignment,
        reading: Reading | None = None,
        *,
        backend: Backend,
    ) -> Build:
        build = self._workshop(assignment).build(sources.arrange(files, assignment, reading), backend)
        if files == assignment.reference:
            _require_no_errors(build, assignment)
        return build

    def compiler(self, assignment: Assignment) -> Compiler:
        """The one that made the latest build."""
        return self._workshop(assignment).compiler

    def with_only_tests(self, assignment: Assignment, tests: Collection[tuple[str, str]]) -> JavaBuild:
        """The latest build, without a trace of any JUnit test but these, each a class and a method."""
        return self._workshop(assignment).with_only_tests(frozenset(tests))

    def play_command(self, build: Build, assignment: Assignment, folder: Path) -> list[str]:
        assert isinstance(build, JavaBuild)
        if (main := build.find_program(assignment.main)) is None:
            problem = f"names '{assignment.main[0]}', which the reference lacks. Set it to the class to run."
            raise CourseError(f"{assignment.file}: key 'main' {problem}")
        classes = {f"{name.replace('.', '/')}.class": one.code for name, one in build.own.classes.items()}
        write_tree(folder, {path: base64.b64decode(code) for path, code in classes.items()})
        return build.tools.plain_command([folder / inner for inner in build.resource_folders], main)

    def open(self, build: Build, assignment: Assignment, backend: Backend) -> Runtime:
        assert isinstance(build, JavaBuild)
        return JavaRuntime(build, backend)

    def close(self) -> None:
        for workshop in self._workshops.values():
            workshop.close()

    def _workshop(self, assignment: Assignment) -> "_Workshop":
        if assignment.graders not in self._workshops:
            self._workshops[assignment.graders] = _Workshop(assignment)
        return self._workshops[assignment.graders]


def _require_no_errors(build: JavaBuild, assignment: Assignment) -> None:
    """Only a student's code is repaired. The instructor is told instead."""
    parts = [(assignment.course / "reference" / assignment.name, build.own, "")]
    # What was written for an early stage need not fit the last one.
    if not assignment.stages:
        against = " against the reference"
        parts += [
            (assignment.graders / "drivers", build.drivers, against),
            (assignment.graders, build.tests, against),
        ]
    for folder, compiled, context in parts:
        for problem in compiled.problems.values():
            file = next(folder.rglob(glob.escape(problem.path)), folder / problem.path)
            raise CourseError(
                f"{file}, line {problem.line}: it does not compile{context}: {problem.message}\n"
                f"Mend it, or list the jar that it needs under 'classpath' in {assignment.file.name}."
            )


class _Workshop:
    """What is the same for all of an assignment's submissions."""

    def __init__(self, assignment: Assignment) -> None:
        self._jdk = jdk.find()
        self._drivers = tuple(sources.read_sources(assignment.drivers))
        self._declared = jars.declared(assignment)
        self._tests = gradescope.completed(sources.read_tests(assignment), self._declared)
        self._frameworks = jars.frameworks_of(self._tests)
        found = [jar for known in self._frameworks for jar in jars.of_framework(known, self._declared)]
        self._jars = (*self._declared, *found)
        self._in_reference = shadows.declared_in_reference(assignment.reference)
        self._compilers: dict[Backend, Compiler] = {}
        self.compiler: Compiler
        self._latest: JavaBuild

    @cached_property
    def versions(self) -> str:
        contents = fingerprint({str(n): jar.read_bytes() for n, jar in enumerate(self._jars)})
        return f"JDK {self._jdk.version}" + (f", jars {contents[:12]}" if self._jars else "")

    @cached_property
    def _tools(self) -> Tools:
        return Tools.prepare(self._jdk, self._frameworks, self._jars)

    def build(self, layout: sources.Layout, backend: Backend) -> JavaBuild:
        compiler = self.compiler = self._compilers.setdefault(backend, Compiler(self._tools, backend))
        own = compiler.compile(layout.sources, self._declared, Compiled())
        asked = layout.expected | self._in_reference
        self._latest = JavaBuild(
            files=layout.files,
            notes=layout.notes + diagnostics.notes(own, layout.expected),
            start=layout.start,
            passed_over=layout.passed_over,
            tools=self._tools,
            sources=layout.sources,
            resource_folders=layout.resource_folders,
            expected=layout.expected,
            own=own,
            drivers=compiler.compile(self._drivers, self._declared, own, asked),
            driver_sources=self._drivers,
            tests=self._compile_tests(self._tests, own, asked),
            test_sources=self._tests,
        )
        return self._latest

    def with_only_tests(self, tests: frozenset[tuple[str, str]]) -> JavaBuild:
        whole, kept = self._latest, junit_sources.with_only(self._tests, tests)
        sent = {one.path for one in whole.tests.needed_by(name for name, _ in tests).classes.values()}
        if all(source in self._tests for source in kept if source.path in sent):
            return whole
        compiled = self._compile_tests(kept, whole.own, whole.expected | self._in_reference)
        if len(compiled.problems) > len(whole.tests.problems):
            # Too much was taken out, which must cost the student nothing.
            compiled = whole.tests
        return replace(whole, tests=compiled, test_sources=kept)

    def _compile_tests(self, tests: Sequence[Source], own: Compiled, asked: frozenset[str]) -> Compiled:
        return self.compiler.compile(
            [*map(junit_sources.witnessed, tests)], self._jars, own, asked, tests=True
        )

    def close(self) -> None:
        for compiler in self._compilers.values():
            compiler.close()
