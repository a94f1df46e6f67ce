"""Python's rules and words for structure checks."""

import builtins
from collections.abc import Callable, Iterable, Sequence

from fairmark.languages.capabilities.structure import Structure
from fairmark.languages.declarations import Declaration, Field, Method, Unit
from fairmark.languages.member_names import SPECIAL_METHODS, camel_name, snake_name
from fairmark.languages.python import declarations
from fairmark.languages.python.members import ANY_ARGUMENTS, is_special
from fairmark.model.text import Text, say

_BASES_WITHOUT_CONSTRUCTOR = {"ABC", "Generic", "Protocol"}


class _PythonStructure(Structure):
    files_are_modules = True

    def read(self, file: str, text: str) -> Unit:
        return declarations.read(file, text)

    def skim(self, file: str, text: str) -> Unit:
        return declarations.skim(file, text)

    def library_lineage(self, name: str) -> list[str]:
        builtin = getattr(builtins, name, None)
        return [each.__name__ for each in builtin.__mro__[:-1]] if isinstance(builtin, type) else [name]

    def spelling(self, name: str) -> str:
        return snake_name(name)

    def same_name(self, wanted: str, actual: str) -> bool:
        if is_special(actual):
            return actual == wanted or actual in SPECIAL_METHODS.get(camel_name(wanted), ())
        # An upper-case name is a constant's, which `hit_symbol` does not stand for.
        if wanted[:1].isupper():
            return actual.lstrip("_") in (wanted, wanted.upper())
        return actual.lstrip("_") in (wanted.lstrip("_"), camel_name(wanted), snake_name(wanted))

    def constructors(
        self, own: Declaration, family: Callable[[], Iterable[Declaration]], foreign: Sequence[str]
    ) -> tuple[Method, ...]:
        if own.kind == "module":
            return own.constructors
        inherited = next((each.constructors for each in family() if each.constructors), ())
        if inherited and not inherited[0].is_implicit:
            return inherited
        # A generated constructor takes the fields of the dataclasses above it too.
        generated = [each for owner in family() for each in owner.constructors if each.is_implicit]
        parameters = {each.name: each for method in reversed(generated) for each in method.parameters}
        from_library = not inherited and set(foreign) - _BASES_WITHOUT_CONSTRUCTOR
        taken = ANY_ARGUMENTS if from_library else tuple(parameters.values())
        return (Method("__init__", own.name, own.file, own.line, taken, is_implicit=True),)

    def is_inherited(self, method: Method) -> bool:
        return True

    def hides_methods(self, field: Field) -> bool:
        return field.is_static

    def making_abstract(self, methods: Iterable[Method]) -> list[Method]:
        return [each for each in methods if each.is_abstract]

    def is_own_attribute(self, field: Field, ancestors: Sequence[Declaration]) -> bool:
        # Assigning to what an ancestor declares makes no new attribute; a frozen one cannot be assigned.
        above = [each.name for owner in ancestors for each in owner.fields]
        above += [each.name for owner in ancestors for each in owner.methods]
        return not field.is_final and field.name not in above

    def needing_comments(
        self, own: Declaration, ancestors: Sequence[Declaration], fields: bool
    ) -> list[Field | Method]:
        inherited = {each.name for owner in ancestors for each in owner.methods if each.is_documented}
        written = super().needing_comments(own, ancestors, fields=False)
        return [each for each in written if not each.name.startswith("_") and each.name not in inherited]

    def modifier(self, word: str) -> str:
        return f"@{word}method"

    def takes(self, method: Method, wanted: Sequence[str]) -> bool:
        if wanted and wanted[-1].endswith("..."):
            return any(each.variadic for each in method.parameters) and method.accepts(len(wanted) - 1)
        return method.accepts(len(wanted))

    def wrong_parameters(self, name: str, wanted: str) -> Text:
        return say("{name} cannot be called as {wanted}.", name=name, wanted=wanted)

    def visibility_problem(
        self, name: str, actual: str, allowed: Sequence[str], is_constructor: bool = False
    ) -> Text | None:
        # There is no way to write protected or package access, so either spelling stands for them.
        if is_constructor or not {actual, "protected", "package"}.isdisjoint(allowed):
            return None
        if "public" in allowed:
            return say("{name} must be public: remove the leading underscore.", name=name)
        return say("{name} must be private: start its name with an underscore.", name=name)

    def not_abstract(self, name: str) -> Text:
        return say("{name} must be abstract: list ABC among its bases.", name=name)

    def exposed_fields(self, name: str, fields: str) -> Text:
        return say(
            "These attributes of {name} must start with an underscore: {fields}.", name=name, fields=fields
        )

    def undocumented(self, file: str, names: str) -> Text:
        return say("In {file}, these have no docstring: {names}.", file=file, names=names)


CAPABILITY = _PythonStructure()
