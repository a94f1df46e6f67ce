"""Java's side of the language interface."""

from functools import cached_property
from pathlib import Path

from fairmark.course.model import Assignment
from fairmark.files import Files, fingerprint
from fairmark.languages.base import Build, Language, Runtime
from fairmark.languages.java import diagnostics, jars, jdk, sources
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.compiler import Compiler
from fairmark.languages.java.runtime import JavaBuild, JavaRuntime
from fairmark.languages.java.tools import Tools
from fairmark.sandbox.backends import Backend


class Java(Language):
    def __init__(self) -> None:
        self._workshops: dict[Path, _Workshop] = {}

    def toolchain(self, assignment: Assignment) -> str:
        return self._workshop(assignment).versions

    def modules(self, reference: Files) -> tuple[str, ...]:
        return sources.top_level_names(reference)

    def build(self, files: Files, assignment: Assignment) -> Build:
        return self._workshop(assignment).build(sources.arrange(files, assignment))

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
        self._compiler: Compiler | None = None

    @cached_property
    def versions(self) -> str:
        contents = fingerprint({str(n): jar.read_bytes() for n, jar in enumerate(self._jars)})
        return f"JDK {self._jdk.version}" + (f", jars {contents[:12]}" if self._jars else "")

    @cached_property
    def _tools(self) -> Tools:
        return Tools.prepare(self._jdk, self._frameworks, self._jars)

    def build(self, layout: sources.Layout) -> JavaBuild:
        compiler = self._compiler = self._compiler or Compiler(self._tools)
        own = compiler.compile(layout.sources, self._declared, Compiled())
        return JavaBuild(
            files=layout.files,
            notes=layout.notes + diagnostics.notes(own),
            tools=self._tools,
            sources=layout.sources,
            resource_folders=layout.resource_folders,
            own=own,
            drivers=compiler.compile(self._drivers, self._declared, own),
            driver_classes={source.path: source.name for source in self._drivers},
            tests=compiler.compile(self._tests, self._jars, own, tests=True),
            test_sources=self._tests,
        )

    def close(self) -> None:
        if self._compiler:
            self._compiler.close()
