"""What an author can require of a type. Each requirement returns nothing or ends the check."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NoReturn

from fairmark.attempts import context, verdict
from fairmark.attempts.credit import PartialCredit
from fairmark.languages.declarations import Declaration, Field, Method
from fairmark.model.spelling import closest
from fairmark.model.text import Text, say, shortened
from fairmark.structure.inheritance import TypeView, frame_at
from fairmark.structure.method_rules import MethodRules
from fairmark.structure.signatures import Choices, choices, listed, visibilities

_MOST_LISTED = 8
Member = Declaration | Method | Field


class Type(TypeView):
    """A class, interface or enum of the submission."""

    def has_method(self, name: Choices) -> bool:
        return any(self._is_called(each, name) for each in self._methods())

    def require_abstract(self) -> None:
        if not self.is_abstract:
            self._fail(self._rules.not_abstract(self.name))

    def require_concrete(self) -> None:
        if self._own.marked_abstract:
            self._fail(say("{name} must not be abstract.", name=self.name))
        # An unfinished method that only raises does not keep objects from being made.
        if left := [each.name for each in self._abstract_methods() if not each.only_raises]:
            self._fail(say("{name} must implement {methods}.", name=self.name, methods=_some(left)))

    def require_extends(self, name: str, *alternatives: str) -> None:
        """It is one of these, directly or not; implementing an interface counts."""
        wanted = {each.rpartition(".")[2] for each in (name, *alternatives)}
        if wanted.isdisjoint(self._lineage.ancestors) and wanted.isdisjoint(self.ancestors):
            self._fail(say("{name} must inherit from {base}.", name=self.name, base=name))

    def require_enum(self, *members: str, exactly: bool = False) -> None:
        """It is an enum with these members; with `exactly`, with no others and in this order."""
        if self.kind != "enum":
            self._fail(say("{name} must be an enum.", name=self.name))
        if missing := [each for each in members if each not in self.enum_members]:
            self._fail(say("The enum {name} lacks {members}.", name=self.name, members=_some(missing)))
        if exactly and self.enum_members != members:
            wanted = ", ".join(members)
            self._fail(say("{name} must have just {members}, in this order.", name=self.name, members=wanted))

    def require_method(
        self,
        name: Choices,
        parameters: Sequence[str] | None = None,
        *,
        returns: str | None = None,
        visibility: Choices | None = None,
        static: bool | None = None,
        abstract: bool | None = None,
        throws: Sequence[str] | None = None,
    ) -> None:
        """It declares or inherits this method. Whatever is left out is not asked."""
        rules = MethodRules(self._program, parameters, visibility, returns, static, abstract, throws)
        namesakes = []
        for each in self._methods():
            if self._is_called(each, name):
                self._require_whole([each])
                if rules.problem(each, self._lineage) is None:
                    return
                namesakes.append(each)
        if not namesakes:
            self._missing(choices(name)[0], self.methods)
        self._require_one(rules, namesakes)

    def require_constructor(
        self,
        parameters: Sequence[str] | None = None,
        *,
        visibility: Choices | None = None,
        throws: Sequence[str] | None = None,
    ) -> None:
        rules = MethodRules(self._program, parameters, visibility, throws=throws, is_constructor=True)
        self._require_whole(self.constructors)
        if not self.constructors:
            self._fail(say("{name} has no constructor.", name=self.name))
        self._require_one(rules, self.constructors)

    def require_constant(
        self,
        name: Choices,
        *,
        visibility: Choices | None = None,
        type: str | None = None,
        final: bool = False,
    ) -> None:
        allowed = visibilities(visibility)
        module = self._program.units[self.file].module
        # Nobody outside reaches a private constant, and its usual place may be the module.
        nearby = module.fields if module and allowed != ("public",) else ()
        found = next((each for each in nearby if self._is_called(each, name)), None)
        found = next((each for each in self._own.fields if self._is_called(each, name)), found)
        found = found or next((each for each in self._fields() if self._is_called(each, name)), None)
        if found is None:
            self._missing(choices(name)[0], self.fields)
        label = f"{found.owner}.{found.name}"
        if not found.is_static:
            self._fail(say("{name} must belong to the class, not to each object.", name=label), found)
        problem = self._rules.visibility_problem(label, found.visibility, allowed)
        if problem := problem or self._rules.constant_problem(label, found, type, final):
            self._fail(problem, found)

    def require_private_fields(self, allow: Sequence[str] = ()) -> None:
        """The fields that it declares itself are private, apart from constants and those in `allow`."""
        allow = listed(allow, "allow")
        self._require_whole(self._own.constructors, bodies=True)
        exposed = [each for each in self._own.fields if self._is_exposed(each, allow)]
        if exposed:
            names = _some([each.name for each in exposed])
            self._fail(self._rules.exposed_fields(self.name, names), exposed[0])

    def require_documented(self, *, fields: bool = False) -> None:
        """It and the methods that it declares have a documentation comment."""
        if complaint := self._undocumented(self._needing_comments(fields)):
            self._fail(*complaint)

    def _needing_comments(self, fields: bool) -> list[Member]:
        return [self._own, *self._rules.needing_comments(self._own, self._lineage.own[1:], fields)]

    def _undocumented(self, asked: list[Member]) -> tuple[Text, Member] | None:
        if not (bare := [each for each in asked if not each.is_documented]):
            return None
        labels = {id(each): self._rules.constructor_label(each) for each in self._own.constructors}
        # Overloads share a name.
        names = dict.fromkeys(labels.get(id(each), each.name) for each in bare)
        return self._rules.undocumented(self.file, _some(list(names))), bare[0]

    def _is_called(self, member: Method | Field, names: Choices) -> bool:
        return any(self._rules.same_name(each, member.name) for each in choices(names))

    def _is_exposed(self, field: Field, allow: Sequence[str]) -> bool:
        is_constant = field.is_static and (field.is_final or field.name[0].isupper())
        if field.visibility == "private" or is_constant or self._is_called(field, allow):
            return False
        return self._rules.is_own_attribute(field, self._lineage.own[1:])

    def _missing(self, name: str, members: Iterable[Method | Field]) -> NoReturn:
        known = {each.name: each for each in members}
        spelt = self._rules.spelling(name)
        values = {"owner": self.name, "name": spelt}
        if near := closest(spelt, known):
            self._fail(say("{owner} has no {name}. The closest is {near}.", near=near, **values), known[near])
        self._fail(say("{owner} has no {name}.", **values))

    def _require_one(self, rules: MethodRules, overloads: Sequence[Method]) -> None:
        nearest = max(
            overloads, key=lambda each: (not rules.problem(each, self._lineage), rules.nearness(each))
        )
        if problem := rules.problem(nearest, self._lineage):
            self._fail(problem, nearest)

    def _fail(self, reason: Text, place: Member | None = None) -> NoReturn:
        place = place or self._declaration
        verdict.fail(reason, status="failed", frames=(frame_at(self._program.units[place.file], place.line),))


def require_documented(*types: Type, fields: bool = False) -> None:
    """As the method, for several types at once. The check earns the share of the comments that are there."""
    if not types:
        verdict.fail(say("Your submission has no classes."), status="blocked")
    asked = {each: each._needing_comments(fields) for each in types}
    complaints = [found for each, members in asked.items() if (found := each._undocumented(members))]
    if not complaints:
        return
    comments = [member.is_documented for members in asked.values() for member in members]
    count = say("{done} of the {all} comments are there.", done=sum(comments), all=len(comments))
    reasons, places = zip(*complaints[:_MOST_LISTED], strict=True)
    frame = frame_at(types[0]._program.units[places[0].file], places[0].line)
    credit = PartialCredit(Fraction(sum(comments), len(comments)), count, *reasons, frames=(frame,))
    raise context.current().keep(credit)


def _some(names: Sequence[str]) -> str:
    shown = [shortened(name, 60) for name in names[:_MOST_LISTED]]
    return ", ".join(shown + ["…"] * (len(names) > _MOST_LISTED))
