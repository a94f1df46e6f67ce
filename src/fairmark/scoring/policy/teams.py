"""What people write in a roster's team column besides the name of a team."""

from collections import Counter
from dataclasses import replace

from fairmark.sheets.matching import Directory, team_key
from fairmark.sheets.people import Person
from fairmark.sheets.sheet import Sheet, plain

_ALONE = {"no", "false", "solo", "sola", "sol", "alone", "individual", "nobody", "ninguno", "ninguna", "cap"}
_WITH_SOMEONE = {"yes", "true", "si"}


def with_teams(people: list[Person], sheet: Sheet) -> list[Person]:
    """The same people, of whom those who work together have the same `team`."""
    for person in people:
        if plain(person.team) in _WITH_SOMEONE:
            fix = f"'{person.team}' does not say with whom. Write the team's name, or the partner's id."
            raise sheet.error(person.row, None, fix)
    people = [replace(person, team="") if plain(person.team) in _ALONE else person for person in people]
    labels = _pairs(people)
    return [replace(person, team=labels.get(person.row, person.team)) for person in people]


def _pairs(people: list[Person]) -> dict[int, str]:
    """A label for the rows of two students, of whom one names the other, who names nobody else."""
    directory, uses = Directory(people), Counter(team_key(person.team) for person in people)
    labels = {}
    for person in people:
        named = directory.with_id(person.team) if person.team and uses[team_key(person.team)] == 1 else []
        if len(named) == 1 and named[0].row != person.row:
            partner = named[0]
            is_mutual = directory.with_id(partner.team) == [person] and uses[team_key(partner.team)] == 1
            # Teams and students may both be numbered from 1.
            if is_mutual or not (partner.team or person.team.isdigit()):
                labels[person.row] = labels[partner.row] = "+".join(sorted((person.id, partner.id)))
    return labels
