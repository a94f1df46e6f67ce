"""The class of what the student's code gets for an object of the test's. Each use of it asks the judge."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PLAIN_FUNCTION: Any = type(lambda: 0)
METHOD: Any = type((lambda: 0).__get__(0))
_ABOUT_THE_BUILD = ("new", "fields", "match_args", "signature")
_PAUSE = 0.001


def first_stand_in(
    name: str, operators: list[str], likeness: tuple[Any, ...], ask: Callable[..., Any]
) -> Any:
    """Make a class, and one of it. `likeness` is the class to pass for, and its value if immutable."""
    passes_for, *value = likeness
    members = _forwarding_members(name, operators, ask)
    members |= _class_members(name, operators, lambda operator, *more: ask("operate", operator, first, *more))
    if value:
        members["__getattribute__"] = _read_past_the_base
    elif passes_for is not None:
        members["__class__"] = property(lambda _: passes_for)
    first = stand_in(type(name, (passes_for,) if value else (), members), likeness)
    return first


def stand_in(kind: type, likeness: tuple[Any, ...]) -> Any:
    passes_for, *value = likeness
    return (passes_for if value else object).__new__(kind, *value)


def _read_past_the_base(stand_in: Any, name: str) -> Any:
    """A named tuple's field may be called `count`, like a method of the tuple that stands in for it."""
    if name.startswith("__"):
        return object.__getattribute__(stand_in, name)
    raise AttributeError(name)


def _forwarding_members(name: str, operators: list[str], ask: Callable[..., Any]) -> dict[str, Any]:
    def forward(operator: str) -> Callable[..., Any]:
        return lambda self, *args: ask("operate", operator, self, *args)

    def leave(operator: str) -> Callable[..., Any]:
        return lambda self, kind, error, _: ask("operate", operator, self, kind, error, None)

    def wait(self: object) -> Any:
        while not (done := ask("operate", "await", self)):
            yield from __import__("asyncio").sleep(_PAUSE).__await__()
        return done[0]

    special: dict[str, Any] = {
        "call": lambda self, /, *args, **named: ask("call", self, args, tuple(named.items())),
        "exit": leave("exit"),
        "aexit": leave("aexit"),
        "await": wait,
        "deepcopy": lambda self, memo: ask("operate", "deepcopy", self),
        "get": lambda self, owner, kind=None: self if owner is None else METHOD(self, owner),
        "dict": property(forward("dict")),
    }
    members = {
        f"__{operator}__": special.get(operator) or forward(operator)
        for operator in operators
        if operator not in _ABOUT_THE_BUILD
    }
    if "signature" in operators:
        members |= _function_members(name, lambda function: ask("operate", "signature", function))
    members["__delattr__"] = lambda self, attribute: ask("delattr", self, attribute)
    if "call" in operators:
        members["__doc__"] = property(lambda self: ask("getattr", self, "__doc__"))
    members["__getattr__"] = lambda self, attribute: ask("getattr", self, attribute)
    members["__setattr__"] = lambda self, attribute, value: ask("setattr", self, attribute, value)
    return members


class _WhenAsked:
    """A member of a class whose value only the judge has."""

    def __init__(self, fetch: Callable[[], object]) -> None:
        self._fetch = fetch

    def __get__(self, instance: object, owner: object = None) -> object:
        return self._fetch()


def _class_members(name: str, operators: list[str], ask: Callable[..., Any]) -> dict[str, Any]:
    """What lets `type(point)(1, 2)`, `match` and the functions of `dataclasses` work."""

    def construct(kind: type, /, *args: object, **named: object) -> object:
        return ask("new", args, tuple(named.items()))

    def fields() -> object:
        import dataclasses

        rows = [(field, object, dataclasses.field(init=init)) for field, init in ask("fields")]
        return vars(dataclasses.make_dataclass(name, rows))["__dataclass_fields__"]

    offered: dict[str, dict[str, object]] = {
        "new": {"__new__": construct, "__init__": lambda self, /, *args, **named: None},
        "fields": {"__dataclass_fields__": _WhenAsked(fields)},
        "match_args": {"__match_args__": _WhenAsked(lambda: ask("match_args"))},
    }
    return {key: member for word in operators for key, member in offered.get(word, {}).items()}


def _function_members(name: str, parameters_of: Callable[[object], Any]) -> dict[str, Any]:
    """What `inspect` reads. A default may hold the answer, so each is shown as `None`."""

    def signature(function: object) -> Any:
        import inspect

        parameter: Any = inspect.Parameter
        return inspect.Signature(
            [
                parameter(called, kind, default=None if optional else parameter.empty)
                for called, kind, optional in parameters_of(function)
            ]
        )

    def of_an_empty_function(member: str) -> property:
        return property(lambda self: getattr(eval(f"lambda {str(signature(self))[1:-1]}: None"), member))

    members = {
        member: of_an_empty_function(member) for member in ("__code__", "__defaults__", "__kwdefaults__")
    }
    members["__signature__"] = property(signature)
    if name == "function":
        members["__class__"] = property(lambda _: PLAIN_FUNCTION)
    return members
