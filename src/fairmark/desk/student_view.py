"""What the page shows of one student."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import msgspec

from fairmark.desk import student_files
from fairmark.desk.class_view import asked_checks, label
from fairmark.desk.commands import is_a_time, question_handle
from fairmark.desk.graded_class import Student, cause_handle
from fairmark.desk.hidden_names import blotter
from fairmark.desk.history import history_of
from fairmark.desk.student_files import StoredFile
from fairmark.desk.workspace import Workspace
from fairmark.markers.opinions import agree
from fairmark.model.results import Cause, SubmissionResult
from fairmark.policy.marks_sheet import HANDED_IN
from fairmark.reports.highlighting import highlighted_lines
from fairmark.reports.pages import details_page
from fairmark.reports.visible import legible

_Json = dict[str, object]
_NOT_LOST = ("passed", "pending", "not_graded")


class StudentView:
    def __init__(self, desk: Workspace, student: Student, hide: bool) -> None:
        self._desk, self._student, self._hide = desk, student, hide
        self._result = desk.graded.result(student)
        self._blot: Callable[[str], str] = blotter(self._result) if hide else str
        self._files = student_files.files_of(desk.graded, student)

    def _shown(self, text: str) -> str:
        return legible(self._blot(text))

    def whole(self) -> _Json:
        desk, student, result = self._desk, self._student, self._result
        facts = [] if self._hide else [student.id if student.name else "", ", ".join(result.members)]
        facts += [result.section and f"Section {result.section}", "Late" * result.late]
        criteria, asked = desk.graded.setup.criteria, set(asked_checks(desk, student))
        # After `--only`, a kept result may have checks that are gone.
        automatic = [c for c in result.checks if c.id in criteria and not criteria[c.id].is_manual]
        optional = {check.id for check in automatic if check.optional}
        required = [check for check in automatic if not check.optional]
        return {
            "handle": student.handle,
            "label": label(desk, student, self._hide),
            "facts": [legible(fact) for fact in facts if fact],
            "state": result.state,
            "score": result.score,
            "most": result.max_score,
            "notes": [
                self._shown(str(note)) for note in (*result.notes, *(a.reason for a in result.adjustments))
            ],
            "files": [{"path": self._shown(file.path), "digest": file.digest} for file in self._files],
            "firstFile": self._first_file(),
            "passed": sum(check.status == "passed" for check in required),
            "checked": len(required),
            "lost": [
                {
                    "id": check.id,
                    "title": legible(check.title),
                    "message": self._shown(check.message),
                    "score": check.score,
                    "most": check.max_score,
                }
                for check in automatic
                if check.status not in _NOT_LOST
            ],
            # An optional part that was left out is nothing to look into.
            "causes": [
                self._cause(cause)
                for cause in result.causes
                if cause.file or not optional.issuperset(cause.checks)
            ],
            "doubts": self._doubts(),
            "rubric": [
                self._criterion(check) | {"needed": check in asked}
                for check, criterion in criteria.items()
                if criterion.is_manual or check in asked
            ],
            "comments": self._comments(),
            "history": [
                line | {"what": self._shown(str(line["what"])), "why": self._shown(str(line["why"]))}
                for line in history_of(desk, student)
            ],
        }

    def _first_file(self) -> int:
        """The longest of those that were graded as source."""
        sources = sorted(self._result.sources, key=lambda name: -len(self._result.sources[name]))
        return next((n for name in sources for n in student_files.numbers_of(self._files, name)), 0)

    def _cause(self, cause: Cause) -> _Json:
        handle = cause_handle(cause.key, cause.title, cause.checks)
        found = student_files.numbers_of(self._files, cause.file)
        return {
            "handle": handle,
            "title": self._shown(cause.title),
            "points": cause.points,
            "checks": len(cause.checks),
            "file": found[0] if len(found) == 1 else None,
            "line": cause.line,
            "mend": [self._shown(change.text) for change in cause.mend],
            "sharedBy": len(self._desk.graded.by_cause[handle]),
        }

    def _doubts(self) -> list[_Json]:
        """Those that were answered here stay, so that the answer can be taken back."""
        replies = self._desk.opinions.replies(self._student.names)
        doubts = {doubt.question: doubt for doubt in self._student.doubts}
        found: list[_Json] = []
        for question in dict.fromkeys([*doubts, *replies]):
            doubt, given = doubts.get(question), replies.get(question, [])
            asks_time = bool(doubt and doubt.column == HANDED_IN)
            answers = [
                {"number": number, "text": self._shown(choice.answer), "score": choice.score}
                for number, choice in enumerate(doubt.answers if doubt and doubt.column else ())
                if not asks_time or is_a_time(choice.answer)
            ]
            found.append(
                {
                    "handle": question_handle(question),
                    "question": self._shown(question),
                    "answers": answers,
                    "asksTime": asks_time,
                    "given": [{"by": e.action.by, "text": self._shown(reply.answer)} for e, reply in given],
                    "settled": len({reply.answer for _, reply in given}) == 1,
                }
            )
        return found

    def _criterion(self, check: str) -> _Json:
        desk, criterion = self._desk, self._desk.graded.setup.criteria[check]
        opinions = sorted(desk.on_check(self._student, check), key=lambda one: one.by != desk.marker)
        mark = opinions[0].mark if opinions else None
        return {
            "check": check,
            "title": legible(criterion.title),
            "most": _figure(criterion.points),
            "worth": _figure(criterion.worth),
            "points": _figure(opinions[0].points) if opinions else None,
            "earned": _figure(criterion.in_score(opinions[0].points)) if opinions else None,
            "reason": mark.reason if mark else "",
            "disputed": not agree(opinions),
            "earlier": bool(opinions) and desk.is_for_earlier_work(self._student, opinions[0]),
            "opinions": [{"id": one.id, "by": one.by, "points": _figure(one.points)} for one in opinions],
            "items": [
                {
                    "title": title,
                    "points": _figure(said[0].points),
                    "applied": bool(mark and title in mark.items),
                    "rivals": []
                    if agree(said)
                    else [{"by": o.by, "points": _figure(o.points)} for o in said],
                }
                for title, said in desk.opinions.on_items(check).items()
            ],
        }

    def _comments(self) -> list[_Json]:
        numbers = {file.path: number for number, file in enumerate(self._files)}
        found: list[_Json] = []
        for entry, comment in self._desk.opinions.comments(self._student.names):
            number, is_current = numbers.get(comment.file), comment.work == self._student.work
            if not is_current and number is not None:
                lines = self._files[number].lines() or []
                is_current = lines[comment.line - 1 : comment.line] == [comment.source]
            found.append(
                {
                    "key": comment.key,
                    "by": entry.action.by,
                    "text": comment.text,
                    "file": number if is_current else None,
                    "line": comment.line,
                    "earlier": not is_current,
                }
            )
        return found

    def listing(self, file: StoredFile) -> tuple[str, ...] | None:
        """The HTML of each line."""
        lines = file.lines()
        return None if lines is None else highlighted_lines(file.path, self._blot("\n".join(lines)))

    def report(self) -> bytes:
        """The instructor's page, without the doubts and the links, which the desk has its own way to show."""
        result = replace(self._result, doubts=())
        if self._hide:
            result = msgspec.convert(self._blotted(msgspec.to_builtins(result)), SubmissionResult)
            result = replace(result, id="hidden", members=(), name=label(self._desk, self._student, True))
        return (
            details_page(self._desk.graded.header, result, "", "fairmark")
            + b"<style>main > nav { display: none }</style>"
        )

    def _blotted(self, value: object, field: str = "") -> object:
        """All but the words that are ours: a status, or a sentence's template."""
        if isinstance(value, dict):
            keys = self._blot if field == "sources" else str
            return {keys(name): self._blotted(item, name) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._blotted(item) for item in value]
        is_ours = field in ("status", "state", "kind", "subject", "template", "feedback", "origin")
        return self._blot(value) if isinstance(value, str) and not is_ours else value


def _figure(points: Fraction) -> float:
    return round(float(points), 4)
