"""Reads a roster's teams: by label, or by the partners whom each student names."""

import re
from collections import Counter
from dataclasses import replace

from fairmark.sheets.matching import Directory, team_key
from fairmark.sheets.people import Person, is_blank, partner_columns, team_columns
from fairmark.sheets.sheet import Cell, Sheet, plain

# As `plain` spells them.
_NO_TEAM = re.compile(
    r"(no|not|none|without|sin|sense|ningun[oa]?|cap)(in)?a?"
    r"(team|group|pair|partner|one|body|assigned|equipo|equip|grupo|grup|pareja|parella|asignar|assignar)?(yet)?"
    r"|(works?|working)?(solo|sola|sol|alone|individual|individually)|self|myself|false|nan?|nil|tb[adc]|todo"
    r"|un(assigned|paired|grouped|known|decided)|pending|pendiente|pendent|(team|group|partner)name"
    r"|(tobe|por|per)(assigned|decided|determined|confirmed|announced|determinar|asignar|assignar|definir)|"
)
_TEMPLATE = re.compile(r"<.*>|\{.*\}")
_WITH_SOMEONE = {"yes", "y", "true", "si"}
_BETWEEN_NAMES = re.compile(r"\s*[;,&+/\n]\s*|\s+(?:and|y|i)\s+")


def with_teams(people: list[Person], sheet: Sheet) -> list[Person]:
    """The same people, of whom those who work together have the same `team`."""
    people = [replace(person, team=_label(person.team), group=_label(person.group)) for person in people]
    _refuse_rival_columns(people, sheet)
    partners = _Partners(people, sheet).labels()
    people = [replace(person, team=partners.get(person.row, person.team)) for person in people]
    if not any(person.team for person in people):
        return people
    # Beside teams, a group is a teaching group.
    return [replace(person, group="", section=person.section or person.group) for person in people]


def _label(text: str) -> str:
    is_symbol = text and not text.isascii() and not plain(text)
    if is_blank(text) or _TEMPLATE.fullmatch(text) or (_NO_TEAM.fullmatch(plain(text)) and not is_symbol):
        return ""
    return text


def _refuse_rival_columns(people: list[Person], sheet: Sheet) -> None:
    """A team's number and its name may both be given, but not the teams of two assignments."""
    for column in team_columns(sheet)[1:]:
        pairs = {
            (team_key(person.team), team_key(_label(sheet.cell(person.row, column)))) for person in people
        }
        firsts, seconds = ({pair[side] for pair in pairs} for side in (0, 1))
        if seconds != {""} and not len(pairs) == len(firsts) == len(seconds):
            first = sheet.headings[team_columns(sheet)[0]]
            fix = f"it gives other teams than '{first}'. Keep one of the two columns."
            raise sheet.error(sheet.header_row, column, fix)


class _Partners:
    def __init__(self, people: list[Person], sheet: Sheet) -> None:
        self._directory = Directory(people)
        self._people = {person.row: person for person in people}
        self._uses = Counter(team_key(person.team) for person in people)
        self._team_columns, self._columns = team_columns(sheet)[:1], partner_columns(sheet)
        self._sheet = sheet

    def labels(self) -> dict[int, str]:
        """By row. Whoever says anything about their team must say the same as the others."""
        claims = {row: named for row, person in self._people.items() if (named := self._named_by(person))}
        labels: dict[int, str] = {}
        for row, team in claims.items():
            label = "+".join(sorted(self._people[member].id for member in team))
            for member in team:
                cell = self._first_cell(member)
                if labels.setdefault(member, label) != label or (cell and claims.get(member) != team):
                    who, whom = self._people[row].id, self._people[member].id
                    raise (cell or self._first_cell(row) or Cell(self._sheet, row, 0)).error(
                        f"{who} names {whom} as a partner in row {row + 1}, but the rows of {whom}'s team "
                        "do not agree. Make them name the same people, or give each team a name."
                    )
        return labels

    def _first_cell(self, row: int) -> Cell | None:
        cells = (Cell(self._sheet, row, column) for column in self._columns or self._team_columns)
        return next((cell for cell in cells if not is_blank(cell.text)), None)

    def _named_by(self, person: Person) -> set[int]:
        """The rows of the whole team, or none."""
        rows: set[int] = set()
        for column in (*self._team_columns, *self._columns):
            cell = Cell(self._sheet, person.row, column)
            if plain(cell.text) in _WITH_SOMEONE and (len(cell.text) > 1 or self._uses["n"]):
                raise cell.error(
                    f"'{cell.text}' does not say with whom. Write the team's name, or the partner's id."
                )
            if column in self._columns and _label(cell.text):
                if not (named := self._people_in(cell.text, loosely=True)):
                    raise cell.error(
                        f"'{cell.text}' is not one student of the roster. Write the partner's id."
                    )
                rows |= named
        if not self._columns and self._names_a_partner(person):
            rows = self._people_in(person.team, loosely=True)
        return rows | {person.row} if rows - {person.row} else set()

    def _names_a_partner(self, person: Person) -> bool:
        """In a column of team names. Teams and students may both be numbered from 1."""
        if not person.team or self._uses[team_key(person.team)] > 1:
            return False
        named = [self._people[row] for row in self._people_in(person.team, loosely=True)]
        if any(person.row in self._people_in(other.team, loosely=True) for other in named):
            return True
        return not person.team.isdigit() and bool(self._people_in(person.team, loosely=False))

    def _people_in(self, text: str, *, loosely: bool) -> set[int]:
        """Empty unless each name in the text is one student. `loosely`, a first name will do."""
        directory = self._directory
        for names in ([text], list(filter(None, _BETWEEN_NAMES.split(text)))):
            found = [
                directory.with_id(name)
                or directory.with_name(name)
                or (directory.with_part_of_name(name) if loosely else [])
                for name in names
            ]
            if text and all(len(people) == 1 for people in found):
                return {people[0].row for people in found}
        return set()
