"""What is asked of one method or constructor, and how a student's falls short of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairmark.languages.declarations import Method
from fairmark.languages.program import Lineage, Program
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

    def problem(self, method: Method, lineage: Lineage) -> Text | None:
        rules = self.program.rules
        title = method.owner if self.is_constructor else f"{method.owner}.{method.name}"
        name = shortened(signatures.written_form(title, method), 200)
        if method.is_property:
            return say("{name} must be a method, not a property.", name=title)
        if not self._takes(method):
            return rules.wrong_parameters(name, f"{title}({', '.join(self.parameters or ())})")
        allowed = signatures.visibilities(self.visibility)
        problem = rules.visibility_problem(name, method.visibility, allowed, self.is_constructor)
        problem = problem or self._modifier_problem(name, method)
        if not problem and self.returns:
            key = signatures.override_key(method)
            methods = (each for owner in lineage.own for each in owner.methods)
            chain = [each for each in methods if signatures.override_key(each) == key]
            problem = rules.return_problem(name, self.returns, method, chain)
        if not problem and self.throws is not None:
            problem = rules.throws_problem(name, self.throws, method, self._library_ancestors)
        return problem

    def _takes(self, method: Method) -> bool:
        return self.parameters is None or self.program.rules.takes(method, self.parameters)

    def _modifier_problem(self, name: str, method: Method) -> Text | None:
        for word, wanted, actual in (
            ("static", self.static, method.is_static),
            ("abstract", self.abstract, method.is_abstract),
        ):
            modifier = self.program.rules.modifier(word)
            if wanted and not actual:
                return say("{name} must be declared {modifier}.", name=name, modifier=modifier)
            if wanted is False and actual:
                return say("{name} must not be {modifier}.", name=name, modifier=word)
        return None

    def _library_ancestors(self, name: str) -> Sequence[str]:
        own = self.program.named(name)
        return self.program.lineage(own).foreign if own else self.program.rules.library_lineage(name)
