"""What is asked of one method or constructor, and how a student's falls short of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairmark.languages.declarations import Method
from fairmark.languages.program import JAVA_PARENTS, Lineage, Program
from fairmark.model.text import Text, say, shortened
from fairmark.structure import signatures
from fairmark.structure.signatures import Choices


@dataclass(frozen=True)
class MethodRules:
    """None means that it is not asked."""

    program: Program
    parameters: Sequence[str] | None
    visibility: Choices | None
    returns: str | None = None
    static: bool | None = None
    abstract: bool | None = None
    throws: Sequence[str] | None = None
    is_constructor: bool = False

    def __post_init__(self) -> None:
        # The author's mistakes must show whatever the language of the reference.
        signatures.visibilities(self.visibility)
        signatures.listed(self.parameters or (), "parameters")
        signatures.listed(self.throws or (), "throws")

    def nearness(self, method: Method) -> tuple[bool, bool]:
        return self._takes(method), method.accepts(len(self.parameters or ()))

    def fault(self, method: Method, lineage: Lineage) -> Text | None:
        python = self.program.is_python
        title = method.owner if self.is_constructor else f"{method.owner}.{method.name}"
        name = shortened(signatures.written_form(title, method), 200)
        if method.is_property:
            return say("{name} must be a method, not a property.", name=title)
        if not self._takes(method):
            wanted = f"{title}({', '.join(self.parameters or ())})"
            if python:
                return say("{name} cannot be called as {wanted}.", name=name, wanted=wanted)
            return say("{wanted} is missing. You have {name}.", name=name, wanted=wanted)
        allowed = signatures.visibilities(None if python and self.is_constructor else self.visibility)
        if not signatures.is_visible_as(method.visibility, allowed, python):
            return signatures.wrong_visibility(name, allowed, python)
        fault = self._modifier_fault(name, method)
        return fault if fault or python else self._java_fault(name, method, lineage)

    def _takes(self, method: Method) -> bool:
        return self.parameters is None or signatures.takes(method, self.parameters, self.program.is_python)

    def _modifier_fault(self, name: str, method: Method) -> Text | None:
        for word, wanted, actual in (
            ("static", self.static, method.is_static),
            ("abstract", self.abstract, method.is_abstract),
        ):
            modifier = f"@{word}method" if self.program.is_python else word
            if wanted and not actual:
                return say("{name} must be declared {modifier}.", name=name, modifier=modifier)
            if wanted is False and actual:
                return say("{name} must not be {modifier}.", name=name, modifier=word)
        return None

    def _java_fault(self, name: str, method: Method, lineage: Lineage) -> Text | None:
        # An override may narrow the return type of the method that it overrides.
        key = signatures.override_key(method)
        chain = [
            each for owner in lineage.own for each in owner.methods if signatures.override_key(each) == key
        ]
        if self.returns and not any(signatures.same_type(self.returns, each.returns) for each in chain):
            values = {"name": name, "wanted": self.returns, "actual": shortened(method.returns, 200)}
            return say("{name} must return {wanted}, not {actual}.", **values)
        if self.throws is None:
            return None
        wanted = [each.rpartition(".")[2] for each in self.throws]
        if {each for each in method.throws if each in wanted or self._is_checked(each)} == set(wanted):
            return None
        if not wanted:
            return say("{name} must not declare a checked exception.", name=name)
        return say("{name} must be declared {modifier}.", name=name, modifier=f"throws {', '.join(wanted)}")

    def _is_checked(self, exception: str) -> bool:
        own = self.program.named(exception)
        family = self.program.lineage(own).foreign if own else (exception, JAVA_PARENTS.get(exception, ""))
        return not any(each == "RuntimeException" or each.endswith("Error") for each in family)
