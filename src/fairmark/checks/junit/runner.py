"""Lists and runs JUnit tests: one check for each test method, in the student's JVM."""

import secrets
from collections.abc import Mapping
from typing import Any

from fairmark.checks.context import Attempt, Examination, attempting
from fairmark.checks.junit import KIND
from fairmark.checks.junit.failures import explain
from fairmark.checks.kinds import Kind
from fairmark.checks.model import Listed, Order, Outcome
from fairmark.course.model import Assignment, Limits, Settings
from fairmark.errors import CourseError
from fairmark.languages import faults
from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.runtime import JavaHost
from fairmark.languages.java.sources import read_tests
from fairmark.text import say, shortened

_LISTING = Limits(seconds=30)
_MALFORMED = (LookupError, TypeError, ValueError, OverflowError)


class JunitTests(Kind):
    """A check's key is `CLASS::METHOD`, with the class's binary name."""

    name = KIND

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment

    def list_checks(self, examination: Examination) -> list[Listed]:
        assignment, build = self._assignment, examination.build
        if not (sources := read_tests(assignment)):
            return []
        if not isinstance(build, JavaBuild) or assignment.languages != ("java",):
            raise CourseError(
                f"{assignment.graders / sources[0].path}: JUnit tests can grade only Java. The reference "
                f"must be in Java, and key 'languages' of {assignment.file.name} must list nothing else."
            )
        return [
            found
            for name, compiled in sorted(build.tests.classes.items())
            if not name.rpartition("$")[2][:1].isdigit()
            for found in self._list_class(examination, name, compiled.path)
        ]

    def _list_class(self, examination: Examination, name: str, path: str) -> list[Listed]:
        reply: Mapping[str, Any] = {}
        with attempting(examination, _LISTING, set()) as attempt:
            reply = _ask(attempt, "list_tests", name)
        if "tests" not in reply:
            why = attempt.fault or reply["raise"][-1]
            raise CourseError(f"{self._assignment.graders / path}: JUnit cannot use the class {name}: {why}")
        classes = name.rpartition(".")[2].split("$")
        named_by_file = f"/{path}".endswith(f"/{classes[0]}.java")
        place = "::".join([path, *classes[named_by_file:]])
        return [
            Listed(f"{name}::{method}", self.name, f"{place}::{method}", Settings(title=title))
            for method, title in reply["tests"].items()
        ]

    def run(self, order: Order, attempt: Attempt) -> Outcome:
        name, _, method = order.key.partition("::")
        secret = secrets.token_hex(16)
        reply = _ask(attempt, "run_test", name, method, secret)
        ran = reply.get("passed") == secret
        if ran and _skips_no_more_than_the_reference(reply.get("skips"), attempt):
            return Outcome("passed")
        if ran or reply.get("skipped"):
            return Outcome("failed", (say("JUnit skipped this test on your code."),), skipped=True)
        build = attempt.examination.build
        assert isinstance(build, JavaBuild)
        try:
            return explain(reply, _failed_line(build, name, reply["callers"]))
        except _MALFORMED:
            raise faults.garbled() from None


def _skips_no_more_than_the_reference(count: object, attempt: Attempt) -> bool:
    """A parametrised test may assume some of its cases away."""
    return type(count) is int and all(attempt.allows(f"skip {number}") for number in range(count))


def _ask(attempt: Attempt, action: str, name: str, *more: str) -> Mapping[str, Any]:
    host = attempt.start_host()
    assert isinstance(host, JavaHost)
    host.send(host.along_with(host.build.tests, name, {"op": action, "args": [name, *more]}))
    reply = host.receive()
    if reply.get("op") == "read":
        reply = {**reply, "fault": "input"}
    if "fault" not in reply:
        return reply
    try:
        fault = faults.read_fault(reply, host.limits.memory_mb)
    except _MALFORMED:
        fault = faults.garbled()
    # No value crosses here, so only a forgery would say that one cannot.
    raise faults.garbled() if fault.status == "not_graded" else fault


def _failed_line(build: JavaBuild, name: str, callers: list[tuple[str, int]]) -> str:
    """The host chooses the line, so only the check's own file is ever quoted."""
    path = build.tests.classes[name].path
    lines = next(source.text for source in build.test_sources if source.path == path).split("\n")
    own = {known for known, compiled in build.tests.classes.items() if compiled.path == path}
    numbers = [number for caller, number in callers if caller in own and 0 < number <= len(lines)]
    return shortened(lines[numbers[0] - 1].strip(), 400) if numbers else ""
