"""Finds the rows that are about one hand-in: by any id that they share, else by a name that is unique."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from fairmark.sheets.people import Person, ids_above_header
from fairmark.sheets.sheet import Sheet, plain

# Between the several values of one kind in `lms_ids`.
SEPARATOR = "|"
# Each LMS counts for itself, so its 1001 is not the student whose own number is 1001.
_LMS_NUMBERS = ("moodle", "moodle_group", "canvas", "ilias", "brightspace")
# The kind in `lms_ids` that holds each name of a team, for sheets that share no id with the roster.
MEMBER_NAMES = "name"
# The kind that holds the ids of the hand-ins that became versions of this one.
MERGED_IDS = "handin"
# The kind that holds a Canvas user's number and that of a file which they uploaded, as in "1001_50002".
CANVAS_UPLOAD = "canvas_upload"
_TEAM_NUMBER = re.compile(r"(?:team|group|pair|equipo?|grupo?)?0*(\d+)")
_BLIND_NAMES = ("participant", "participante")


class Identified(Protocol):
    """A hand-in, or its result."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def members(self) -> tuple[str, ...]: ...
    @property
    def lms_ids(self) -> Mapping[str, str]: ...


_Owner = TypeVar("_Owner", bound=Identified)


def key(value: str) -> str:
    """Spreadsheets change the case of ids, and drop the zeros in front of numbers."""
    value = " ".join(unicodedata.normalize("NFC", value).casefold().split())
    return value.lstrip("0") or "0" if value.isdigit() else value


def team_key(label: str) -> str:
    """`Team A` is `team-a`, and `Team 01` is 1, but 1.11 is not 11.1."""
    spelling = ".".join(map(plain, re.split(r"(?<=\d)[\W_]+(?=\d)", label)))
    return number[1] if (number := _TEAM_NUMBER.fullmatch(spelling)) else spelling or label


def ids_of(owner: Identified, kind: str) -> list[str]:
    return list(filter(None, owner.lms_ids.get(kind, "").split(SEPARATOR)))


def aliases(owner: Identified) -> list[str]:
    """Everything that an instructor may call this hand-in, apart from an LMS's own numbers."""
    kinds = [kind for kind in owner.lms_ids if kind not in (*_LMS_NUMBERS, MEMBER_NAMES, CANVAS_UPLOAD)]
    return [owner.id, *owner.members, *(value for kind in kinds for value in ids_of(owner, kind))]


def by_alias(owners: Iterable[_Owner]) -> dict[str, _Owner]:
    """By its own id, and by the `key` of each alias that no other has."""
    found: dict[str, list[_Owner]] = defaultdict(list)
    exact = {}
    for owner in owners:
        exact[owner.id] = owner
        for alias in set(map(key, aliases(owner))):
            found[alias].append(owner)
    return {alias: own[0] for alias, own in found.items() if len(own) == 1} | exact


def refuse_students_above_header(sheet: Sheet, owners: Iterable[Identified]) -> None:
    if above := ids_above_header(sheet):
        known = {key(alias) for owner in owners for alias in aliases(owner)}
        for row, student in above.items():
            if key(student) in known:
                fix = f"'{student}' is above the header in row {sheet.header_row + 1}. Move the header up."
                raise sheet.error(row, None, fix)


def _names_agree(first: str, second: str) -> bool:
    """Whether one name has all the words of the other. A site may add a login, or turn the name round."""
    one, other = set(_words(first)), set(_words(second))
    if one <= other or other <= one:
        return True
    # A sheet that was read in the wrong encoding still has the letters of ASCII right.
    one, other = (set(_words(name.encode("ascii", "ignore").decode())) for name in (first, second))
    return bool(one) and one == other


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._by_id: dict[tuple[str, str], dict[int, Person]] = defaultdict(dict)
        self._by_name: dict[str, dict[int, Person]] = defaultdict(dict)
        self._by_word: dict[str, dict[int, Person]] = defaultdict(dict)
        self._by_group: dict[str, list[Person]] = defaultdict(list)
        for person in self.people:
            for kind, value in (person.ids or {"id": person.id}).items():
                self._by_id[kind if kind in _LMS_NUMBERS else "", key(value)][person.row] = person
            for spelling in _name_spellings(person):
                self._by_name[spelling][person.row] = person
            for word in _words(person.name):
                self._by_word[word][person.row] = person
            if label := team_key(person.team or person.group):
                self._by_group[label].append(person)

    def with_id(self, value: str, kind: str = "") -> list[Person]:
        found = list(self._by_id.get((kind, key(value)), {}).values())
        return [person for person in found if value in person.ids.values()] or found

    def with_name(self, name: str) -> list[Person]:
        return list(self._by_name.get(plain(name), {}).values())

    def with_part_of_name(self, name: str) -> list[Person]:
        words = set(_words(name))
        people = self._by_word.get(min(words, default=""), {}).values()
        return [person for person in people if words <= set(_words(person.name))]

    def in_group(self, label: str) -> list[Person]:
        return self._by_group.get(team_key(label), [])

    def by_ids(self, owner: Identified) -> list[Person]:
        """An id that several rows share, such as a placeholder, identifies none of them."""
        lookups = [self.with_id(value) for value in aliases(owner)]
        lookups += [self.with_id(value, kind) for kind in _LMS_NUMBERS for value in ids_of(owner, kind)]
        return list({found[0].row: found[0] for found in lookups if len(found) == 1}.values())

    def match(self, owners: Sequence[Identified]) -> tuple[dict[str, list[Person]], list[str]]:
        """The people of each owner, by its id; and the owners for whom a name had to do."""
        found = {owner.id: list(self._by_ids_or_group(owner)) for owner in owners}
        taken = {person.row for people in found.values() for person in people}
        claims: dict[int, list[tuple[str, Person]]] = defaultdict(list)
        for owner in owners:
            if len(found[owner.id]) < _size(owner):
                for person in self._by_names(owner):
                    claims[person.row].append((owner.id, person))
        named = [rivals[0] for row, rivals in claims.items() if len(rivals) == 1 and row not in taken]
        for owner_id, person in named:
            found[owner_id].append(person)
        return found, list(dict.fromkeys(owner_id for owner_id, _ in named))

    def _by_ids_or_group(self, owner: Identified) -> list[Person]:
        if not any(kind in owner.lms_ids for kind in _LMS_NUMBERS):
            return self.by_ids(owner) or self.in_group(owner.id)
        # An LMS names a group's files just as it names a student's, and Moodle's two numbers can coincide.
        return self.in_group(owner.name) or [
            person for person in self.by_ids(owner) if not _is_someone_else(person, owner)
        ]

    def _by_names(self, owner: Identified) -> Iterator[Person]:
        numbered = [kind for kind in _LMS_NUMBERS if len(ids_of(owner, kind)) >= _size(owner)]
        for name in ids_of(owner, MEMBER_NAMES) or [owner.name or owner.id]:
            found = self.with_name(name)
            # A namesake has the same name and another number.
            if len(found) == 1 and not any(kind in found[0].ids for kind in numbered):
                yield found[0]


def may_be(person: Person, owner: Identified) -> bool:
    """Not if one LMS gives the two different numbers."""
    shared = (kind for kind in _LMS_NUMBERS if kind in person.ids and kind in owner.lms_ids)
    return all(key(person.ids[kind]) in map(key, ids_of(owner, kind)) for kind in shared)


def _size(owner: Identified) -> int:
    return len(owner.members) or 1


def _is_someone_else(person: Person, owner: Identified) -> bool:
    if "moodle" not in owner.lms_ids or owner.members or plain(owner.name) in _BLIND_NAMES:
        return False
    by_number_alone = set(map(key, aliases(owner))).isdisjoint(map(key, person.ids.values()))
    return by_number_alone and not _names_agree(person.name, owner.name)


def _words(name: str) -> list[str]:
    return list(filter(None, map(plain, re.split(r"[\s,_-]+", name))))


def _name_spellings(person: Person) -> set[str]:
    """Given name first or surname first, and without spaces, as Canvas writes it."""
    words = _words(person.name)
    spellings = {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}
    return (spellings | {plain(person.ids.get("email", "").partition("@")[0])}) - {""}
