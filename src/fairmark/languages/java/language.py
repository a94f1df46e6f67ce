"""Java's side of the language interface."""

import base64
import glob
from functools import cached_property
from pathlib import Path

from fairmark.course.model import Assignment
from fairmark.errors import CourseError
from fairmark.files import Files, fingerprint, write_tree
from fairmark.languages.base import Build, Language, Runtime
from fairmark.languages.java import diagnostics, jars, jdk, shadows, sources
from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.compiler import Compiler
from fairmark.languages.java.runtime import JavaRuntime
from fairmark.languages.java.tools import Tools
from fairmark.languages.locating import Reading
from fairmark.sandbox.backends import NONE, Backend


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
        backend: Backend = Backend(NONE),  # noqa: B008
    ) -> Build:
        build = self._workshop(assignment).build(sources.arrange(files, assignment, reading))
        if files == assignment.reference:
            _require_no_errors(build, assignment)
        return build

    def compiler(self, assignment: Assignment) -> Compiler:
        return self._workshop(assignment).compiler()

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
        self._drivers = sources.read_sources(assignment.drivers)
        self._tests = tuple(sources.read_tests(assignment))
        self._frameworks = jars.frameworks_of(self._tests)
        self._declared = jars.declared(assignment)
        found = [jar for known in self._frameworks for jar in jars.of_framework(known, self._declared)]
        self._jars = (*self._declared, *found)
        self._in_reference = shadows.declared_in_reference(assignment.reference)
        self._compiler: Compiler | None = None

    @cached_property
    def versions(self) -> str:
        contents = fingerprint({str(n): jar.read_bytes() for n, jar in enumerate(self._jars)})
        return f"JDK {self._jdk.version}" + (f", jars {contents[:12]}" if self._jars else "")

    @cached_property
    def _tools(self) -> Tools:
        return Tools.prepare(self._jdk, self._frameworks, self._jars)

    def compiler(self) -> Compiler:
        self._compiler = self._compiler or Compiler(self._tools)
        return self._compiler

    def build(self, layout: sources.Layout) -> JavaBuild:
        compiler = self.compiler()
        own = compiler.compile(layout.sources, self._declared, Compiled())
        asked = layout.expected | self._in_reference
        return JavaBuild(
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
            driver_classes={source.path: source.name for source in self._drivers},
            tests=compiler.compile(self._tests, self._jars, own, asked, tests=True),
            test_sources=self._tests,
        )

    def close(self) -> None:
        if self._compiler:
            self._compiler.close()
