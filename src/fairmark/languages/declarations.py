"""What a source file declares, in terms that the languages share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Visibility = Literal["public", "protected", "package", "private"]
Kind = Literal["class", "interface", "enum", "record", "module"]


@dataclass(frozen=True)
class Parameter:
    name: str
    # Without packages, such as "Set<Coordinate>" or "int..."; empty where none is declared.
    type: str = ""
    optional: bool = False
    variadic: bool = False
    keyword_only: bool = False


@dataclass(frozen=True)
class Damage:
    """A syntax error in one function. Its body is unknown, and perhaps its parameters too."""

    error_line: int
    hides_signature: bool


@dataclass(frozen=True)
class Method:
    """A method or a constructor. `parameters` leaves out `self` and `cls`."""

    name: str
    owner: str
    file: str
    line: int
    parameters: tuple[Parameter, ...] = ()
    returns: str = ""
    throws: tuple[str, ...] = ()
    visibility: Visibility = "public"
    is_static: bool = False
    is_abstract: bool = False
    is_property: bool = False
    # Abstract by convention alone: its whole body raises NotImplementedError.
    only_raises: bool = False
    is_documented: bool = False
    # Supplied by the language, like a default constructor, and not written by the student.
    is_implicit: bool = False
    damage: Damage | None = None

    def accepts(self, count: int) -> bool:
        """Whether it can be called with that many positional arguments."""
        if any(each.keyword_only and not each.optional for each in self.parameters):
            return False
        named = [each for each in self.parameters if not (each.variadic or each.keyword_only)]
        has_room = count <= len(named) or any(each.variadic for each in self.parameters)
        return has_room and count >= sum(not each.optional for each in named)


@dataclass(frozen=True)
class Field:
    name: str
    owner: str
    file: str
    line: int
    type: str = ""
    visibility: Visibility = "public"
    is_static: bool = False
    is_final: bool = False
    is_documented: bool = False


@dataclass(frozen=True)
class Declaration:
    """One type as its own file describes it: nothing inherited, and bases as they are written."""

    # "Outer.Inner" for a nested type.
    path: str
    file: str
    line: int
    kind: Kind = "class"
    bases: tuple[str, ...] = ()
    marked_abstract: bool = False
    is_documented: bool = False
    methods: tuple[Method, ...] = ()
    constructors: tuple[Method, ...] = ()
    fields: tuple[Field, ...] = ()
    enum_members: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


@dataclass(frozen=True)
class Unit:
    """One source file."""

    file: str
    text: str
    # The package or module.
    namespace: str
    declarations: tuple[Declaration, ...] = ()
    # The dotted name behind each imported name, and the namespaces that are imported whole.
    imports: Mapping[str, str] = field(default_factory=dict)
    wildcards: tuple[str, ...] = ()
    # The file's own functions and variables, where files are modules.
    module: Declaration | None = None
    # Of a file that was not read, only the names of its types are known.
    error_line: int | None = None
    too_large: bool = False
    # The names by which its programs are started.
    programs: tuple[str, ...] = ()

    @property
    def is_read(self) -> bool:
        return self.error_line is None and not self.too_large


def dotted(*parts: str) -> str:
    return ".".join(part for part in parts if part)
