"""Finds each student's results across assignments, whatever each download called them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from fairmark.model.errors import CourseError
from fairmark.model.results import Student, SubmissionResult
from fairmark.sheets.matching import Directory, aliases, ids_of, key
from fairmark.sheets.sheet import plain

Results = Mapping[str, Sequence[SubmissionResult]]


@dataclass(eq=False)
class Enrolled:
    student: Student
    # By assignment.
    results: dict[str, SubmissionResult] = field(default_factory=dict)


def enrolled(results: Results, roster: Directory | None) -> list[Enrolled]:
    """In order of id. Two results are one student's if any lasting id joins them."""
    people = [person for person in roster.people if not person.aside] if roster else []
    everyone = [Enrolled(person.as_student()) for person in people]
    known = {name: one for one in everyone for name in _names(one.student)}
    # Results that were graded with a roster come first, since its ids are the ones to show.
    for assignment in sorted(results, key=lambda name: not any(r.students for r in results[name])):
        authors = list(_authors(results[assignment], roster))
        uses = Counter(name for student, _ in authors for name in _names(student))
        strangers = []
        for student, result in authors:
            names = [name for name in _names(student) if uses[name] == 1]
            found = list(dict.fromkeys(known[name] for name in names if name in known))
            if found[1:] or (found and assignment in found[0].results):
                ids = " and ".join(sorted({student.id, *(one.student.id for one in found)}))
                raise CourseError(
                    f"In {assignment}, the ids of {ids} overlap. Correct the roster, and grade again."
                )
            one = found[0] if found else Enrolled(student)
            strangers += [] if found else [one]
            one.results[assignment] = result
            known |= dict.fromkeys(names, one)
        _refuse_other_names(assignment, strangers, everyone)
        everyone += strangers
    return sorted(everyone, key=lambda one: one.student.id)


def _authors(
    results: Sequence[SubmissionResult], roster: Directory | None
) -> Iterator[tuple[Student, SubmissionResult]]:
    listed = roster.match(results)[0] if roster else {}
    for result in results:
        students = result.students or [person.as_student() for person in listed.get(result.id, ())]
        for student in students or _without_roster(result):
            yield student, result


def _without_roster(result: SubmissionResult) -> list[Student]:
    if result.members:
        return [Student(member) for member in result.members]
    # Moodle numbers its students anew in each assignment.
    if ids_of(result, "moodle") and len(aliases(result)) == 1:
        return [Student(result.name or result.id, result.name)]
    others = aliases(result)[1:]
    ids = (result.id, *others, *(f"canvas:{number}" for number in ids_of(result, "canvas")))
    return [Student(next(iter(others), result.id), result.name, ids=ids)]


def _names(student: Student) -> set[str]:
    return set(map(key, (student.id, *student.ids)))


def _refuse_other_names(assignment: str, strangers: list[Enrolled], earlier: list[Enrolled]) -> None:
    """Two rows for one student would give her two wrong totals."""
    absent = [one for one in earlier if assignment not in one.results]
    spellings = {plain(text): one for one in absent for text in (one.student.id, one.student.name) if text}
    twins = [(one, spellings[name]) for one in strangers if (name := plain(one.student.name)) in spellings]
    if strangers and earlier and len(absent) == len(earlier):
        twins.append((strangers[0], absent[0]))
    if twins:
        new, old = (one.student.id for one in twins[0])
        raise CourseError(
            f"{assignment} has '{new}' and lacks '{old}', who may be the same student under another id. "
            "Give a roster with every id, with --roster or when you grade."
        )
