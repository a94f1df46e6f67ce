"""Lists and runs JUnit tests: one check for each test method, in the student's JVM."""

import secrets
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from fairmark.attempts.context import Attempt, Examination, attempting
from fairmark.kinds.junit.failures import explain
from fairmark.kinds.runner import Runner, Submission
from fairmark.languages.java.build import JavaBuild
from fairmark.languages.java.language import Java
from fairmark.languages.java.runtime import JavaHost
from fairmark.languages.java.sources import read_tests
from fairmark.model import faults
from fairmark.model.assignment import Assignment, Limits, Settings
from fairmark.model.checks import CheckRequest, ListedCheck, Outcome
from fairmark.model.errors import CourseError
from fairmark.model.text import say, shortened

_LISTING = Limits(seconds=30)
# The plan in an older student pack does not say what the reference threw or reached.
_WATCHED = "watched"
_REACHES = "reaches "
_MALFORMED = (LookupError, TypeError, ValueError, OverflowError)


class JunitTests(Runner):
    """A check's key is `CLASS::METHOD`, with the class's binary name."""

    def __init__(self, assignment: Assignment, kind: str) -> None:
        self._kind = kind
        self._assignment = assignment
        # What the visible checks run. A hidden test is then not in the JVM, and cannot be quoted.
        self._without_hidden: JavaBuild | None = None

    def build(self, submission: Submission, requests: Sequence[CheckRequest] | None) -> None:
        language = submission.language
        keys = [
            request.key for request in requests or () if request.kind == self._kind and not request.hidden
        ]
        self._without_hidden = None
        if keys and isinstance(language, Java):
            self._without_hidden = language.with_only_tests(self._assignment, [*map(_test_of, keys)])

    def list_checks(self, examination: Examination) -> list[ListedCheck]:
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

    def _list_class(self, examination: Examination, name: str, path: str) -> list[ListedCheck]:
        reply: Mapping[str, Any] = {}
        with attempting(examination, _LISTING, set()) as attempt:
            reply = _ask(attempt, _whole(examination), "list_tests", name)
        if "tests" not in reply:
            why = attempt.fault or reply["raise"][-1]
            raise CourseError(f"{self._assignment.graders / path}: JUnit cannot use the class {name}: {why}")
        classes = name.rpartition(".")[2].split("$")
        named_by_file = f"/{path}".endswith(f"/{classes[0]}.java")
        place = "::".join([path, *classes[named_by_file:]])
        return [
            ListedCheck(
                f"{name}::{method}",
                self._kind,
                f"{place}::{method}",
                _settings(title, reply["graded"].get(method, {})),
            )
            for method, title in reply["tests"].items()
        ]

    def run(self, request: CheckRequest, attempt: Attempt) -> Outcome:
        name, method = _test_of(request.key)
        build = (not request.hidden and self._without_hidden) or _whole(attempt.examination)
        secret = secrets.token_hex(16)
        reply = _ask(attempt, build, "run_test", name, method, secret)
        try:
            if reply.get("passed") == secret or reply.get("skipped"):
                return _verdict(reply, attempt)
            return explain(reply, _failed_line(build, name, reply["callers"]))
        except _MALFORMED:
            raise faults.garbled() from None


def _test_of(key: str) -> tuple[str, str]:
    name, _, method = key.partition("::")
    return name, method


def _whole(examination: Examination) -> JavaBuild:
    assert isinstance(examination.build, JavaBuild)
    return examination.build


def _settings(title: str, graded: Mapping[str, str]) -> Settings:
    """`graded` holds the values of Gradescope's `@GradedTest`."""
    points = graded.get("max_score", graded.get("points"))
    named = graded.get("name", "") not in ("", "Unnamed test")
    return Settings(
        title=graded["name"] if named else title,
        points=None if points is None else Fraction(points),
        hidden=graded.get("visibility", "visible").lower() != "visible" or None,
    )


def _verdict(reply: Mapping[str, Any], attempt: Attempt) -> Outcome:
    """JUnit saw no failure. A case may be skipped, or end in an exception, only as on the reference."""

    def as_on_the_reference(deed: str) -> bool:
        return all(attempt.allows(f"{deed} {number}") for number in range(reply[f"{deed}s"]))

    if reply.get("skipped") or not as_on_the_reference("skip"):
        return Outcome("failed", (say("JUnit skipped this test on your code."),), skipped=True)
    if attempt.allows(_WATCHED) and not (as_on_the_reference("omission") and as_on_the_reference("throw")):
        return Outcome("failed", (say("The test did not run to its end on your code."),))
    for name in reply["reached"]:
        attempt.allows(f"{_REACHES}{name}")
    return Outcome("passed")


def _ask(attempt: Attempt, build: JavaBuild, action: str, name: str, *more: str) -> Mapping[str, Any]:
    host = attempt.start_host()
    assert isinstance(host, JavaHost)
    allowed = [deed.removeprefix(_REACHES) for deed in attempt.allowances if deed.startswith(_REACHES)]
    guard = {"free": not attempt.allows(_WATCHED) or attempt.examination.is_reference, "allowed": allowed}
    host.send(host.along_with(build.tests, name, {"op": action, "args": [name, *more]}, guard=guard))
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
