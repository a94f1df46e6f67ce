"""The class list: who stands behind each hand-in, and who handed in nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from fairmark.errors import CourseError
from fairmark.intake import Contents, Handin
from fairmark.scoring.policy.teams import with_teams
from fairmark.sheets.matching import MEMBER_NAMES, SEPARATOR, Directory, ids_of, key, team_key
from fairmark.sheets.people import Person, is_blank, names_people, read_people
from fairmark.sheets.sheet import Sheet
from fairmark.sheets.storage import read_sheet
from fairmark.sheets.values import DateOrder, Moment, parse_moment

# A column called "group" whose groups are larger lists teaching groups, who do not share a mark.
_LARGEST_TEAM = 5
_HANDED_IN = {"handedin", "lastmodifiedsubmission", "ultimamodificacionentrega", "darreramodificaciotramesa"}


class Roster:
    def __init__(self, path: Path, date_order: DateOrder | None) -> None:
        self.path = path
        self._sheet = read_sheet(path, names_people, "a column called id, username, email or name")
        self._parse_time = partial(parse_moment, order=date_order)
        self._time_column = self._sheet.column(_HANDED_IN)
        self.directory = Directory(with_teams(_students(self._sheet), self._sheet))
        sizes = Counter(team_key(person.group) for person in self.directory.people if not person.team)
        self._groups_are_teams = all(size <= _LARGEST_TEAM for label, size in sizes.items() if label)

    def enrol(self, handins: Sequence[Handin]) -> tuple[list[Handin], list[Handin], list[str]]:
        """The hand-ins with their people filled in, an empty one for each absent student, and warnings."""
        authors, named = self.directory.match(handins)
        warnings = self._matching_warnings(handins, authors, named)
        handed_in = {person.row for people in authors.values() for person in people}
        enrolled, covered = [], set(handed_in)
        for team, sharers in self._by_team(handins, authors):
            if len(sharers) > 1:
                warnings.append(
                    f"{listed(handin.id for handin in sharers)} are of one team, and each has a hand-in. "
                    "Each keeps its own mark; to give the team one mark, remove all but one."
                )
            for handin in sharers:
                partners = [person for person in team if person.row not in handed_in and len(sharers) == 1]
                covered.update(person.row for person in partners)
                enrolled.append(self._filled(handin, authors[handin.id] + partners))
        taken = {handin.id for handin in handins}
        students = [person for person in self.directory.people if not person.aside]
        absent = [_absent(person, taken) for person in students if person.row not in covered]
        return sorted(enrolled, key=_id), sorted(absent, key=_id), warnings

    def with_team(self, handin: Handin) -> Handin:
        """One hand-in with its people, when the rest of the class is not known yet."""
        people = self.directory.match([handin])[0][handin.id]
        return self._filled(handin, people + [mate for mate in self._team(people) if mate not in people])

    def hand_in_times(self, handin: Handin) -> list[Moment]:
        """Moodle's download has no times, but its worksheet has: one for each member who handed in."""
        column = self._time_column
        if column is None:
            return []
        rows = [person.row for person in self.directory.by_ids(handin) if _has_ids_of(handin, person)]
        filled = [row for row in rows if not is_blank(self._sheet.cell(row, column))]
        return [self._sheet.parsed(row, column, self._parse_time) for row in filled]

    def _team(self, people: list[Person]) -> list[Person]:
        labels = [person.team or (person.group if self._groups_are_teams else "") for person in people]
        return next((self.directory.in_group(label) for label in labels if label), [])

    def _by_team(
        self, handins: Sequence[Handin], authors: dict[str, list[Person]]
    ) -> Iterable[tuple[list[Person], list[Handin]]]:
        teams: dict[int | str, tuple[list[Person], list[Handin]]] = {}
        for handin in handins:
            team = self._team(authors[handin.id])
            teams.setdefault(team[0].row if team else handin.id, (team, []))[1].append(handin)
        return teams.values()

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
        return replace(handin, name=name, lms_ids=lms_ids, members=max(members, handin.members, key=len))

    def _matching_warnings(
        self, handins: Sequence[Handin], authors: dict[str, list[Person]], named: list[str]
    ) -> list[str]:
        warnings = []
        if named:
            warnings.append(f"Found in {self.path.name} by name alone, so check them: {listed(named)}.")
        if strangers := [handin.id for handin in handins if not authors[handin.id]]:
            warnings.append(f"Graded, but not found in {self.path.name}: {listed(strangers)}.")
        if not self._groups_are_teams and any(len(people) == 1 for people in authors.values()):
            warnings.append(
                f"{self.path.name} has groups of more than {_LARGEST_TEAM}, so groups do not share a mark. "
                "If they should, call the column 'team'."
            )
        claims = defaultdict(list)
        for handin_id, people in authors.items():
            for person in people:
                claims[person.id].append(handin_id)
        return warnings + [
            f"{student} has {len(ids)} hand-ins: {listed(ids)}. Remove all but one."
            for student, ids in claims.items()
            if len(ids) > 1
        ]


def listed(ids: Iterable[str]) -> str:
    return ", ".join(ids)


def _students(sheet: Sheet) -> list[Person]:
    people: dict[str, Person] = {}
    for person in read_people(sheet):
        if person.aside:
            people.setdefault(key(person.id), person)
            continue
        if not person.id:
            raise sheet.error(person.row, None, "it has no id. Give it one, or delete the row.")
        earlier = people.setdefault(key(person.id), person)
        if replace(earlier, row=person.row) != person:
            raise sheet.error(person.row, None, f"'{person.id}' is also in row {earlier.row + 1}. Keep one.")
    if not people:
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
    return Handin(student, Contents, person.name, lms_ids=dict(person.ids))


def _id(handin: Handin) -> str:
    return handin.id
