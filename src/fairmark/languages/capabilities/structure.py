"""Reading a file's declarations, and a language's own rules and words for them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from fairmark.languages.declarations import Declaration, Field, Method, Unit
from fairmark.model.text import Text, say


class Structure(ABC):
    """Each `..._problem` is a sentence for the student, or None if there is nothing to mend."""

    # Whether each file is a namespace, with functions and variables of its own.
    files_are_modules = False

    @abstractmethod
    def read(self, file: str, text: str) -> Unit: ...

    @abstractmethod
    def skim(self, file: str, text: str) -> Unit:
        """Guess which types a file that cannot be parsed was meant to hold."""

    @abstractmethod
    def library_lineage(self, name: str) -> list[str]:
        """A library's type, then those of its ancestors that are known."""

    def is_library(self, dotted_name: str) -> bool:
        """True only where no student's type can be meant."""
        return False

    @abstractmethod
    def spelling(self, name: str) -> str:
        """How a member that an author names is written in this language."""

    def same_name(self, wanted: str, actual: str) -> bool:
        return actual in (wanted, self.spelling(wanted))

    def constructors(
        self, own: Declaration, family: Callable[[], Iterable[Declaration]], foreign: Sequence[str]
    ) -> tuple[Method, ...]:
        """`family` gives the type and its ancestors, and `foreign` names those from libraries."""
        return own.constructors

    def is_inherited(self, method: Method) -> bool:
        return method.visibility != "private"

    def hides_methods(self, field: Field) -> bool:
        """Whether it hides an ancestor's method of the same name."""
        return False

    def making_abstract(self, methods: Iterable[Method]) -> list[Method]:
        """Those that make their class abstract, without a keyword."""
        return []

    def is_own_attribute(self, field: Field, ancestors: Sequence[Declaration]) -> bool:
        """Whether the class must answer for its visibility."""
        return True

    def needing_comments(
        self, own: Declaration, ancestors: Sequence[Declaration], fields: bool
    ) -> list[Field | Method]:
        written = [each for each in own.constructors + own.methods if not each.is_implicit]
        return [*(own.fields if fields else ()), *written]

    def constructor_label(self, constructor: Method) -> str:
        return constructor.name

    def modifier(self, word: str) -> str:
        """How `static` or `abstract` is written."""
        return word

    @abstractmethod
    def takes(self, method: Method, wanted: Sequence[str]) -> bool: ...

    def wrong_parameters(self, name: str, wanted: str) -> Text:
        return say("{wanted} is missing. You have {name}.", name=name, wanted=wanted)

    @abstractmethod
    def visibility_problem(
        self, name: str, actual: str, allowed: Sequence[str], is_constructor: bool = False
    ) -> Text | None: ...

    def return_problem(self, name: str, wanted: str, method: Method, chain: Sequence[Method]) -> Text | None:
        """`chain` holds the method and those that it overrides."""
        return None

    def throws_problem(
        self, name: str, wanted: Sequence[str], method: Method, lineage_of: Callable[[str], Sequence[str]]
    ) -> Text | None:
        """`lineage_of` gives the library's types that an exception descends from."""
        return None

    def constant_problem(self, name: str, field: Field, type: str | None, final: bool) -> Text | None:
        return None

    def not_abstract(self, name: str) -> Text:
        return say("{name} must be abstract.", name=name)

    def exposed_fields(self, name: str, fields: str) -> Text:
        return say("These fields of {name} must be private: {fields}.", name=name, fields=fields)

    @abstractmethod
    def undocumented(self, file: str, names: str) -> Text: ...
