"""Decides who shares which hand-in: the roster proposes teams, and the hand-ins bear them out or not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import median

from fairmark.intake import Handin
from fairmark.policy.questions import Question, Questions, listed
from fairmark.sheets.matching import Directory, key, team_key
from fairmark.sheets.people import Person

TEAM, ALONE = "team", "alone"
# Larger ones may be teaching groups, who do not share a mark.
_LARGEST_TEAM = 5
# So many teams that do the same thing show how the class works.
_A_PATTERN = 3
_ODD_LABEL = re.compile(
    r"^(0+|x+|other|otros?)$|\?|\b(no|not|none|yet|tb[adc]|default|defecto|defecte|predeterminado|sin|sense"
    r"|needs?|looking|waiting|missing|absent|dropped|withdrawn|unassigned|later|here|solo|alone|own|lone|single"
    r"|individual\w*|indep\w+|audit\w*|open|free|new|any|random|pool|leftovers?|spare|ask|choose|select|without"
    r"|un(paired|matched|placed|allocated|grouped|decided|known)|pending|searching|seeking|libre|lliure)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Share:
    """People who get one mark, and what they handed in."""

    handins: list[Handin]
    people: list[Person]


def label_of(person: Person) -> str:
    return team_key(person.team or person.group)


def joined(shares: Iterable[Share], mates: Iterable[Person] = ()) -> Share:
    shares = list(shares)
    people = [*(person for share in shares for person in share.people), *mates]
    handins = [handin for share in shares for handin in share.handins]
    return Share(handins, list({person.row: person for person in people}.values()))


class Sharing:
    def __init__(self, directory: Directory) -> None:
        self._directory = directory
        self._sizes = Counter(filter(None, map(label_of, directory.people)))
        self._usual_size = median(self._sizes.values()) if self._sizes else 0
        self._numbered = sum(map(_has_digit, self._sizes))
        # The heading does not say that they are teams.
        self._only_groups = not any(person.team for person in directory.people)
        self._large_groups = self._only_groups and self._usual_size > _LARGEST_TEAM

    def likely_team(self, people: list[Person]) -> list[Person]:
        """Before the rest of the class is known."""
        team = [] if self._large_groups else self._team(people)
        near = [mate for mate in team if key(mate.section) == key(people[0].section)]
        return near if len(near) > 1 else team

    def shares(
        self, own: list[Share], questions: Questions, as_handin: Callable[[Share], Handin]
    ) -> Iterator[Share]:
        """`own` has each hand-in with just its authors."""
        authors = {person.row for share in own for person in share.people}
        teams, sections_known = self._teams(own)
        several = [len(shares) for _, shares in teams if len(shares) > 1]
        # Everyone hands in for themselves: the teams are for another assignment, or are teaching groups.
        is_individual = 2 * len(several) > len(teams) and (
            len(several) >= _A_PATTERN or (self._only_groups and sum(several) >= _A_PATTERN)
        )
        yield from (share for share in own if not self._team(share.people))
        for team, shares in teams:
            absent = [person for person in team if person.row not in authors]
            whole = joined(shares, absent)
            if (is_individual and len(shares) > 1) or (self._large_groups and (several or len(teams) == 1)):
                yield from shares
                continue
            handin, label = as_handin(whole), team[0].team or team[0].group
            sections = _by_section(whole.people)
            is_moodles = bool(self._directory.in_group(shares[0].handins[0].name)) and not absent
            if absent and (is_individual or self._is_odd(team, len(shares))):
                mates = listed(person.id for person in absent)
                question = Question(
                    f"Is '{label}' a team, so that this mark goes to {mates} too?", (TEAM, ALONE)
                )
                answer = questions.ask(handin, question)
            elif len(shares) == 1 and not (sections_known or is_moodles) and _may_be_several(sections):
                names = {person.section for person in (shares[0].people)}
                question = Question(
                    f"There is a team '{label}' in the sections {listed(sections)}. Is it one team, "
                    "or which section's is this?",
                    (TEAM, *(name for name in sections if name in names)),
                )
                answer = questions.ask(handin, question)
            else:
                answer = questions.answer(handin, (TEAM, ALONE)) if len(whole.people) > 1 else None
            if answer == ALONE:
                yield from shares
            else:
                yield whole if answer in (None, TEAM) else Share(whole.handins, sections[answer or ""])

    def _team(self, people: list[Person]) -> list[Person]:
        labels = (person.team or person.group for person in people)
        return next((self._directory.in_group(label) for label in labels if label), [])

    def _teams(self, own: list[Share]) -> tuple[list[tuple[list[Person], list[Share]]], bool]:
        """Each team that handed in, and whether it is clear if each section numbers its teams anew."""
        by_label: dict[int, list[Share]] = defaultdict(list)
        for share in own:
            if team := self._team(share.people):
                by_label[team[0].row].append(share)
        teams = [(self._team(shares[0].people), shares) for shares in by_label.values()]
        spanning = [
            (sections, shares) for team, shares in teams if _may_be_several(sections := _by_section(team))
        ]
        once = sum(len(shares) == 1 for _, shares in spanning)
        again = sum(
            len({key(share.people[0].section) for share in shares}) > 1
            and min(map(len, sections.values())) > 1
            for sections, shares in spanning
        )
        if not again or again < once:
            return teams, once >= _A_PATTERN and not self._numbered_anew()
        parts = [
            (part, [share for share in shares if share.people[0] in part or share.people[0] not in team])
            for team, shares in teams
            for part in _by_section(team).values()
        ]
        return [(part, shares) for part, shares in parts if shares], True

    def _numbered_anew(self) -> bool:
        """Teams that are drawn across sections leave some student alone in theirs, or lie in one."""
        parts = Counter((label_of(person), key(person.section)) for person in self._directory.people)
        sizes = [size for (label, _), size in parts.items() if label]
        return 10 * sizes.count(1) <= len(sizes)

    def _is_odd(self, team: list[Person], handins: int) -> bool:
        """Whether the label may be a placeholder, or a teaching group."""
        label = team[0].team or team[0].group
        if self._only_groups and (handins > 1 or len(team) > _LARGEST_TEAM):
            return True
        is_outsized = len(team) > _LARGEST_TEAM and (
            len(self._sizes) == 1 or len(team) >= 2 * self._usual_size
        )
        is_unnumbered = not _has_digit(label) and self._numbered >= max(2, len(self._sizes) - 2)
        is_by_partners = label == "+".join(sorted(person.id for person in team))
        return not is_by_partners and (is_outsized or is_unnumbered or bool(_ODD_LABEL.search(label)))


def _by_section(people: list[Person]) -> dict[str, list[Person]]:
    sections: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        sections[key(person.section)].append(person)
    return {members[0].section: members for members in sections.values()}


def _may_be_several(sections: dict[str, list[Person]]) -> bool:
    """A pair from two sections is a pair."""
    named = [members for name, members in sections.items() if name]
    return len(named) > 1 and max(map(len, named)) > 1


def _has_digit(label: str) -> bool:
    return any(map(str.isdigit, label))
