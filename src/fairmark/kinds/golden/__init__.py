"""Golden cases: a program against its recorded output."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from fairmark.course.cases import write_expected
from fairmark.kinds.base import Record, RecordingKind, RunnerOf, Verdict
from fairmark.model.assignment import Assignment, Output, Settings
from fairmark.model.errors import CourseError
from fairmark.model.spelling import suggestion

if TYPE_CHECKING:
    from fairmark.kinds.runner import Runner


class GoldenKind(RecordingKind[Output]):
    name = "golden"

    def is_used(self, assignment: Assignment) -> bool:
        return bool(assignment.cases)

    def start(self, assignment: Assignment, runner_of: RunnerOf) -> "Runner":
        from fairmark.kinds.golden.runner import GoldenCases

        return GoldenCases(assignment, self.name)

    def unit(self, key: str) -> str:
        return key

    def settings(self, assignment: Assignment, key: str) -> Settings:
        return next((case.settings for case in assignment.cases if case.id == key), Settings())

    def files_for(self, assignment: Assignment, key: str) -> set[str]:
        return {
            f"{folder}/{assignment.name}/{case.name}{ending}"
            for case in assignment.cases
            if case.id == key
            for folder in ("fixtures", "expected_output")
            for ending in (".in", ".out", ".err", ".exit", ".files")
        }

    def private_files(self, assignment: Assignment, visible: Collection[str]) -> set[str]:
        return {
            p
            for case in assignment.cases
            if case.id not in visible
            for p in self.files_for(assignment, case.id)
        }

    def unrecorded(self, assignment: Assignment) -> str | None:
        if not (names := [case.name for case in assignment.cases if case.expected is None]):
            return None
        return (
            f"{assignment.goldens / names[0]}.out: the golden files of {', '.join(names)} are missing. "
            f"Write them with: fairmark record {assignment.name}"
        )

    def stale_claim(self, assignment: Assignment) -> str:
        return f"Golden files are stale. If the reference is right, run: fairmark record {assignment.name}"

    def require_alike(
        self, assignment: Assignment, first: Mapping[str, Output], second: Mapping[str, Output]
    ) -> None:
        from fairmark.kinds.golden.runner import problems

        for case in assignment.cases:
            if case.id not in first:
                choices = suggestion("", [stage.name for stage in assignment.stages])
                raise CourseError(
                    f"{assignment.file}: key 'cases.{case.name}.stage' names no stage. {choices}"
                )
            if any(problems(case, first[case.id], second[case.id])):
                raise CourseError(
                    f"{assignment.file}: the reference's output for case '{case.name}' differs from run to "
                    "run. Make it deterministic, or relax the comparison in that case's table."
                )

    def write(self, assignment: Assignment, made: Mapping[str, Output]) -> Iterator[tuple[str, str]]:
        for case in assignment.cases:
            if made[case.id] == case.expected:
                yield case.name, "unchanged"
            else:
                write_expected(assignment.goldens, case.name, made[case.id])
                yield case.name, "new" if case.expected is None else "changed"

    def verify(self, assignment: Assignment, record: Record[Output] | None) -> Iterator[Verdict]:
        if names := {case.name for case in assignment.cases}:
            yield Verdict("The golden files are current.")
        if orphans := sorted(
            path.name for path in assignment.goldens.glob("*.out") if path.stem not in names
        ):
            yield Verdict(f"No case uses these golden files: {', '.join(orphans)}", warning=True)


KIND = GoldenKind()
