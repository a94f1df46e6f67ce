"""What a test module gets for a name that the submission cannot give, so that only its users lose."""

from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NoReturn

from fairmark.attempts.context import current
from fairmark.languages.wire.plain_types import ARITHMETIC, OPERATORS
from fairmark.model.faults import Fault


class FailedImport:
    """While tests are imported, whatever is derived from it is one too. In a check, any use fails."""

    __slots__ = ("_fault",)

    def __new__(cls, fault: Any, bases: tuple[object, ...] = (), members: object = None) -> "FailedImport":
        # Python calls this as the metaclass of a test's class with such a base, which has then failed too.
        cause = next((fault_of(base) for base in bases if type(base) is FailedImport), fault)
        self = object.__new__(cls)
        object.__setattr__(self, "_fault", cause)
        return self

    def __getattribute__(self, name: str) -> Any:
        if current().importing and (name.startswith("_") or name == "pytestmark"):
            if name == "__class__":
                return FailedImport
            raise AttributeError(name)
        return _derive(self)

    def __iter__(self) -> Iterator["FailedImport"]:
        return iter([_derive(self)])

    def __hash__(self) -> int:
        return id(_derive(self))


def fault_of(value: FailedImport) -> Fault:
    fault: Fault = object.__getattribute__(value, "_fault")
    return fault


def _refuse(self: FailedImport, *args: object) -> NoReturn:
    raise current().keep(fault_of(self))


def _derive(self: FailedImport, *args: object, **named: object) -> FailedImport:
    return self if current().importing else _refuse(self)


def _install(names: set[str] | frozenset[str], method: Callable[..., object]) -> None:
    for name in names:
        setattr(FailedImport, f"__{name}__", method)


_DERIVING = ARITHMETIC | {"call", "getitem", "setitem", "setattr", "neg", "abs", "round"}
_install(
    OPERATORS - {"iter"} | {"eq", "ne", "bool", "str", "format", "instancecheck", "subclasscheck"}, _refuse
)
_install(_DERIVING, _derive)


def failed_imports_of(function: object) -> Iterator[Fault]:
    """The faults behind a test's names. `name is not None` touches nothing, yet must not pass."""
    pending = [function] if type(function) is FunctionType else []
    for found in pending:
        for name in _names(found.__code__):
            value = found.__globals__.get(name)
            if type(value) is FailedImport:
                yield fault_of(value)
            elif (
                type(value) is FunctionType
                and value.__globals__ is found.__globals__
                and value not in pending
            ):
                pending.append(value)


def _names(code: CodeType) -> Iterator[str]:
    import dis

    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
