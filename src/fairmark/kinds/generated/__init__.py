"""Generated checks: a submission against the reference's recorded answers, on seeded cases."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from fairmark.kinds import pytest
from fairmark.kinds.base import Record, RecordingKind, RunnerOf, Verdict
from fairmark.kinds.generated.naming import NAME, path_for
from fairmark.kinds.pytest.finding import python_files
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import write_whole

if TYPE_CHECKING:
    from fairmark.kinds.runner import Runner

_MENTION = re.compile(rb"fairmark.*\bgenerated\b|@generated\b")


class GeneratedKind(pytest.PytestKind, RecordingKind[bytes]):
    """They are written in test files, and pytest finds them."""

    name = NAME

    def is_used(self, assignment: Assignment) -> bool:
        sources = (path.read_bytes() for path in python_files(assignment.graders))
        return not assignment.tests_in_sandbox and (
            bool(assignment.recordings) or any(map(_MENTION.search, sources))
        )

    def start(self, assignment: Assignment, runner_of: RunnerOf) -> "Runner":
        from fairmark.kinds.generated.runner import GeneratedChecks

        return GeneratedChecks(runner_of(pytest.KIND.name))

    def unit(self, key: str) -> str:
        return key

    def files_for(self, assignment: Assignment, key: str) -> set[str]:
        return {
            f"expected_output/{assignment.name}/{path}"
            for path in {path_for(key)} & assignment.recordings.keys()
        }

    def private_files(self, assignment: Assignment, visible: Collection[str]) -> set[str]:
        unseen = assignment.recordings.keys() - set(map(path_for, visible))
        return {f"expected_output/{assignment.name}/{path}" for path in unseen}

    def require_alike(
        self, assignment: Assignment, first: Mapping[str, bytes], second: Mapping[str, bytes]
    ) -> None:
        if unsteady := [key for key in first if first[key] != second.get(key)]:
            raise CourseError(
                f"{assignment.goldens / path_for(unsteady[0])}: nothing was recorded, since these cases or "
                "their answers differ from run to run. Make the strategies, the test and the reference "
                "deterministic."
            )

    def write(self, assignment: Assignment, made: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
        files = _by_path(made)
        for path, change in _changes(assignment, files).items():
            if change == "removed":
                (assignment.goldens / path).unlink()
            elif change != "unchanged":
                write_whole(assignment.goldens / path, files[path])
            yield path, change

    def verify(self, assignment: Assignment, record: Record[bytes] | None) -> Iterator[Verdict]:
        from fairmark.kinds.generated.recordings import parse

        if not (record and assignment.recordings):
            return
        stored = {path: parse(data) for path, data in assignment.recordings.items()}
        made = _by_path(record(frozenset(recording.stage for recording in stored.values() if recording)))
        stale = [path for path, change in _changes(assignment, made).items() if change != "unchanged"]
        named, fix = ", ".join(stale), f"Run: fairmark record {assignment.name}"
        pairs = [(stored.get(path), parse(made.get(path, b""))) for path in stale]
        if not stale:
            yield Verdict("The generated cases are current.")
        elif all(old and new and old.hypothesis != new.hypothesis for old, new in pairs):
            claim = "This version of Hypothesis draws other cases than the recorded ones, which still hold"
            yield Verdict(f"{claim}: {named}. Did a strategy change too? {fix}", warning=True)
        else:
            claim = "These generated cases are not the ones that the tests describe"
            yield Verdict(f"{claim}: {named}. {fix}", holds=False)


def _by_path(made: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path_for(key): data for key, data in made.items()}


def _changes(assignment: Assignment, files: dict[str, bytes]) -> dict[str, str]:
    from fairmark.kinds.generated.recordings import parse

    changes = {path: "removed" for path in assignment.recordings if path.endswith(".jsonl")}
    for path, data in files.items():
        old, new = parse(assignment.recordings.get(path, b"")), parse(data)
        is_alike = old and new and old.is_like(new)
        changes[path] = "unchanged" if is_alike else "changed" if path in changes else "new"
    return changes


KIND = GeneratedKind()
