"""Java's rules and words for structure checks."""

import re
from collections.abc import Callable, Sequence

from fairmark.languages.capabilities.structure import Structure
from fairmark.languages.declarations import Field, Method, Unit
from fairmark.languages.java import declarations
from fairmark.languages.member_names import camel_name
from fairmark.model.text import Text, say, shortened

_UNCHECKED = """Arithmetic ArrayIndexOutOfBounds ClassCast ConcurrentModification IllegalArgument
IllegalState IndexOutOfBounds InputMismatch NegativeArraySize NoSuchElement NullPointer NumberFormat
StringIndexOutOfBounds UncheckedIO UnsupportedOperation"""
_CHECKED = "ClassNotFound CloneNotSupported EOF FileNotFound Interrupted IO Parse SQL Timeout"
# RuntimeException has no entry: an author who asks for a subclass of Exception means a checked one.
_PARENTS = {
    **{f"{name}Exception": "RuntimeException" for name in _UNCHECKED.split()},
    **{f"{name}Exception": "Exception" for name in _CHECKED.split()},
}
_FROM_PYTHON = {"str": "String", "bool": "boolean", "None": "void", "object": "Object"}


class _JavaStructure(Structure):
    def read(self, file: str, text: str) -> Unit:
        return declarations.read(file, text)

    def skim(self, file: str, text: str) -> Unit:
        return declarations.skim(file, text)

    def library_lineage(self, name: str) -> list[str]:
        return [name, _PARENTS[name]] if name in _PARENTS else [name]

    def is_library(self, dotted_name: str) -> bool:
        return dotted_name.startswith(("java.", "javax."))

    def spelling(self, name: str) -> str:
        return camel_name(name)

    def constructor_label(self, constructor: Method) -> str:
        # It has its class's name.
        return f"{constructor.name}(…)"

    def takes(self, method: Method, wanted: Sequence[str]) -> bool:
        actual = [each.type for each in method.parameters]
        return len(wanted) == len(actual) and all(map(_same_type, wanted, actual))

    def visibility_problem(
        self, name: str, actual: str, allowed: Sequence[str], is_constructor: bool = False
    ) -> Text | None:
        if actual in allowed:
            return None
        if allowed[0] == "package":
            return say("{name} must have no access modifier.", name=name)
        return say("{name} must be declared {modifier}.", name=name, modifier=allowed[0])

    def return_problem(self, name: str, wanted: str, method: Method, chain: Sequence[Method]) -> Text | None:
        # An override may narrow the return type of the method that it overrides.
        if any(_same_type(wanted, each.returns) for each in chain):
            return None
        actual = shortened(method.returns, 200)
        return say("{name} must return {wanted}, not {actual}.", name=name, wanted=wanted, actual=actual)

    def throws_problem(
        self, name: str, wanted: Sequence[str], method: Method, lineage_of: Callable[[str], Sequence[str]]
    ) -> Text | None:
        wanted = [each.rpartition(".")[2] for each in wanted]
        if {each for each in method.throws if each in wanted or _is_checked(lineage_of(each))} == set(wanted):
            return None
        if not wanted:
            return say("{name} must not declare a checked exception.", name=name)
        return say("{name} must be declared {modifier}.", name=name, modifier=f"throws {', '.join(wanted)}")

    def constant_problem(self, name: str, field: Field, type: str | None, final: bool) -> Text | None:
        if type and not _same_type(type, field.type):
            return say("{name} must have the type {type}.", name=name, type=type)
        if final and not field.is_final:
            return say("{name} must be declared {modifier}.", name=name, modifier="final")
        return None

    def undocumented(self, file: str, names: str) -> Text:
        return say("In {file}, these have no Javadoc comment: {names}.", file=file, names=names)


def _is_checked(lineage: Sequence[str]) -> bool:
    return not any(each == "RuntimeException" or each.endswith("Error") for each in lineage)


def _same_type(wanted: str, actual: str) -> bool:
    """`wanted` may list alternatives with `|`, be `*` for any type, or leave out type arguments."""
    for each in declarations.without_packages(wanted).split("|"):
        each = _FROM_PYTHON.get(each, each)
        written = actual if "<" in each else re.sub("<.*>", "", actual)
        if each in ("*", written, written.replace("...", "[]")):
            return True
    return False


CAPABILITY = _JavaStructure()
