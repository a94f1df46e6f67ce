"""The class list: who stands behind each hand-in, and who handed in nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from fairmark.model.errors import CourseError
from fairmark.model.handins import Contents, Handin, Version
from fairmark.model.spelling import closest
from fairmark.policy.questions import COUNT, MISSING, Question, Questions, listed
from fairmark.policy.sharing import Share, Sharing, joined
from fairmark.policy.teams import with_teams
from fairmark.policy.worksheet import Worksheet
from fairmark.sheets.matching import (
    MEMBER_NAMES,
    MERGED_IDS,
    SEPARATOR,
    Directory,
    ids_of,
    key,
    may_be,
    refuse_students_above_header,
)
from fairmark.sheets.people import Person, names_people, read_people
from fairmark.sheets.sheet import Sheet
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import DateOrder

UNLISTED = "unlisted"
# With more hand-ins that match no row, the fault is the roster's.
_MOST_STRANGERS = 5
_DRAFT = Question("Moodle has this as a draft, which was never submitted. Does it count?", (COUNT, MISSING))


@dataclass(frozen=True)
class Enrolment:
    # Sorted by id, with members, names, times and the late flag filled in.
    handins: tuple[Handin, ...]
    # An empty hand-in for each student of the roster who has none.
    missing: tuple[Handin, ...] = ()
    warnings: tuple[str, ...] = ()


class Roster:
    def __init__(self, path: Path, date_order: DateOrder | None) -> None:
        self.path = path
        self._sheet = read_sheet(path, names_people, "a column called id, username, email or name")
        self.directory = Directory(with_teams(_students(self._sheet), self._sheet))
        self.worksheet = Worksheet(self._sheet, self.directory.people, date_order)
        self._sharing = Sharing(self.directory)

    def enrol(self, handins: Sequence[Handin], questions: Questions) -> Enrolment:
        refuse_students_above_header(self._sheet, handins)
        authors, _ = self.directory.match(handins)
        authors |= self._authors_of_strangers(handins, authors, questions)
        own = _by_authors(handins, authors, questions)
        present, missing, covered = [], [], set[int]()
        for share in self._sharing.shares(own, questions, self._as_handin):
            handin = self._as_handin(share)
            covered.update(person.row for person in share.people)
            for merged in share.handins[1:]:
                questions.open[handin.id] += questions.open.pop(merged.id, [])
            wrote = [person for each in share.handins for person in authors[each.id]]
            if (
                wrote
                and all(map(self.worksheet.is_draft, wrote))
                and questions.ask(handin, _DRAFT) == MISSING
            ):
                missing.append(replace(handin, load=Contents, submitted_at=None, late=False, versions=()))
            else:
                present.append(handin)
        taken = {handin.id for handin in handins}
        missing += [_absent(p, taken) for p in self.directory.people if not p.aside and p.row not in covered]
        strangers = [
            handin.id for handin in handins if not authors[handin.id] and not questions.open[handin.id]
        ]
        warnings = [f"Graded, but not found in {self.path.name}: {listed(strangers)}."] * bool(strangers)
        return Enrolment(tuple(sorted(present, key=_id)), tuple(sorted(missing, key=_id)), tuple(warnings))

    def with_team(self, handin: Handin) -> Handin:
        """One hand-in with its people, when the rest of the class is not known yet."""
        people = self.directory.match([handin])[0][handin.id]
        return self._as_handin(joined([Share([handin], people)], self._sharing.likely_team(people)))

    def people_of(self, enrolled: Handin) -> list[Person]:
        return [person for person in self.directory.by_ids(enrolled) if _has_ids_of(enrolled, person)]

    def _authors_of_strangers(
        self, handins: Sequence[Handin], authors: dict[str, list[Person]], questions: Questions
    ) -> dict[str, list[Person]]:
        """A hand-in that matches no row may be that of a student who would be missing."""
        covered = {
            p.row for people in authors.values() for p in (*people, *self._sharing.likely_team(people))
        }
        students = [person for person in self.directory.people if not person.aside]
        absent = {person.id: person for person in students if person.row not in covered}
        strangers = [handin for handin in handins if not authors[handin.id]]
        # A pair's folder may go by both names.
        found = {h.id: [absent[student] for student in questions.answers(h, absent)] for h in strangers}
        named = {person.id for people in found.values() for person in people}
        absent = {student: person for student, person in absent.items() if student not in named}
        unsettled = [h for h in strangers if not (found[h.id] or questions.answer(h, [UNLISTED]))]
        if min(len(unsettled), len(absent)) > _MOST_STRANGERS and 2 * len(absent) > len(students):
            raise CourseError(
                f"{self.path} does not fit the download. No row matches {listed(map(_id, unsettled))}, and "
                f"{listed(sorted(absent))} would be missing. Give the roster a column with the ids that the "
                "download uses, such as username or github, or pick the id out of each name with --pattern."
            )
        for handin in unsettled:
            possible = sorted(student for student, person in absent.items() if may_be(person, handin))
            near = _likeliest(handin, [absent[student] for student in possible])
            # Far more strangers than absent students are another section of the class.
            if near or (possible and len(unsettled) <= len(absent) + _MOST_STRANGERS):
                text = (
                    f"No row of {self.path.name} matches this. Is it the work of a student who is missing? "
                    "For a team's, part the ids with semicolons."
                )
                choices = list(dict.fromkeys([*near, *possible]))[:_MOST_STRANGERS]
                questions.open[handin.id].append(Question(text, (*choices, UNLISTED)))
        return found

    def _as_handin(self, share: Share) -> Handin:
        first, *others = share.handins
        if others:
            ids = defaultdict[str, list[str]](list, {MERGED_IDS: list(map(_id, others))})
            for handin in share.handins:
                for kind in handin.lms_ids:
                    ids[kind] += ids_of(handin, kind)
            versions = tuple(version for handin in share.handins for version in self._versions(handin))
            lms_ids = {kind: SEPARATOR.join(dict.fromkeys(values)) for kind, values in ids.items()}
            first = replace(first, lms_ids=lms_ids, versions=versions)
        return self._filled(first, share.people)

    def _versions(self, handin: Handin) -> Iterator[Version]:
        """Each keeps the time of its own author."""
        times = map(self.worksheet.handed_in, self.directory.by_ids(handin))
        time = next((moment for moment in times if isinstance(moment, datetime)), None)
        for version in handin.versions or (Version("", handin.load, handin.submitted_at, handin.late),):
            label = f"{handin.id.replace(';', ',')} {version.label}".strip()
            yield replace(version, label=label, submitted_at=version.submitted_at or time)

    def _filled(self, handin: Handin, people: list[Person]) -> Handin:
        if not people:
            return handin
        ids = defaultdict(list, {kind: ids_of(handin, kind) for kind in handin.lms_ids})
        name = ", ".join(filter(None, (person.name for person in people))) or handin.name
        if "moodle" in ids:
            # Moodle's own spelling is what its worksheet will be checked against.
            name = handin.name
            if self.directory.in_group(handin.name):
                ids["moodle_group"] = ids.pop("moodle")
        for person in people:
            for kind, value in (person.ids or {"id": person.id}).items():
                ids[kind].append(value)
            if len(people) > 1 and person.name:
                ids[MEMBER_NAMES].append(person.name)
        lms_ids = {kind: SEPARATOR.join(dict.fromkeys(values)) for kind, values in ids.items()}
        members = tuple(sorted(person.id for person in people)) if len(people) > 1 else ()
        members, students = max(members, handin.members, key=len), tuple(map(Person.as_student, people))
        return replace(handin, name=name, lms_ids=lms_ids, members=members, students=students)


def _by_authors(
    handins: Sequence[Handin], authors: dict[str, list[Person]], questions: Questions
) -> list[Share]:
    """One student's several hand-ins are rivals. Those of two teams that share a student are not."""
    shares: list[Share] = []
    share_of: dict[int, Share] = {}
    for handin in sorted(handins, key=lambda handin: (-len(authors[handin.id]), handin.id)):
        people = authors[handin.id]
        earlier = next((share_of[person.row] for person in people if person.row in share_of), None)
        if earlier and all(person in earlier.people for person in people):
            earlier.handins.append(handin)
            continue
        if earlier:
            both = listed(person.id for person in people if person in earlier.people)
            rivals = earlier.handins[0].id, handin.id
            text = f"{both} is in two teams' hand-ins, {' and '.join(rivals)}. Correct the teams."
            for rival in rivals:
                questions.open[rival].append(Question(text))
        shares.append(Share([handin], people))
        share_of |= dict.fromkeys((person.row for person in people), shares[-1])
    return sorted(shares, key=lambda share: share.handins[0].id)


def _likeliest(handin: Handin, people: list[Person]) -> list[str]:
    called = {text: person.id for person in people for text in (*person.ids.values(), person.name) if text}
    return [called[near] for text in (handin.name, handin.id) if text and (near := closest(text, called))]


def _students(sheet: Sheet) -> list[Person]:
    people: dict[str, Person] = {}
    for person in read_people(sheet):
        if person.aside:
            people.setdefault(key(person.id), person)
            continue
        # It names nobody, as Canvas's row for manual posting does.
        if not person.id:
            continue
        earlier = people.setdefault(key(person.id), person)
        if replace(earlier, row=person.row) != person:
            raise sheet.error(person.row, None, f"'{person.id}' is also in row {earlier.row + 1}. Keep one.")
    if all(person.aside for person in people.values()):
        raise CourseError(f"{sheet.path} lists no students. Add a row for each under the header.")
    return list(people.values())


def _has_ids_of(handin: Handin, person: Person) -> bool:
    """Enrolling gives a hand-in every id of its people, and none of anyone else's."""
    return all(value in ids_of(handin, kind) for kind, value in person.ids.items())


def _absent(person: Person, taken: set[str]) -> Handin:
    student = person.id
    if set(person.ids) == {"moodle"} and person.name:
        student = f"{person.name}_{person.id}"
    while student in taken:
        student += "-absent"
    taken.add(student)
    return Handin(student, Contents, person.name, lms_ids=dict(person.ids), students=(person.as_student(),))


def _id(handin: Handin) -> str:
    return handin.id
