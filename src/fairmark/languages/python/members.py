"""Collects the methods and attributes of one Python class or module."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairmark.languages.declarations import Damage, Field, Method, Parameter, Visibility

ANY_ARGUMENTS = (Parameter("args", variadic=True),)
_CONSTRUCTORS = ("__init__", "__new__")
_PROPERTIES = {"property", "cached_property", "abstractproperty"}
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Members:
    def __init__(self, owner: str, file: str, damaged: Mapping[int, Damage], *, in_class: bool) -> None:
        self._damaged = damaged
        self._owner, self._file, self._in_class = owner, file, in_class
        # A second `def` replaces the first, as it does when the code runs; only `register` adds to it.
        self._methods: dict[str, list[Method]] = {}
        self._fields: dict[str, Field] = {}

    def methods(self) -> tuple[Method, ...]:
        return tuple(
            each for name, all_ in self._methods.items() if name not in _CONSTRUCTORS for each in all_
        )

    def constructors(self) -> tuple[Method, ...]:
        return tuple(self._methods.get("__init__") or self._methods.get("__new__") or ())

    def fields(self) -> tuple[Field, ...]:
        # `self.size = 5` calls the setter when `size` is a property.
        return tuple(each for each in self._fields.values() if each.name not in self._methods)

    def read(self, body: list[ast.stmt]) -> None:
        for node in statements(body):
            if isinstance(node, _Function):
                self._function(node)
            elif isinstance(node, ast.Assign):
                for target in node.targets:
                    self._assignment(target, node.value, "")
            elif isinstance(node, ast.AnnAssign):
                self._assignment(node.target, node.value, ast.unparse(node.annotation))

    def add_generated(self, node: ast.ClassDef, *, named_tuple: bool) -> None:
        """Add what `@dataclass` and `NamedTuple` write for the student."""
        decorator = next((each for each in node.decorator_list if last_name(each) == "dataclass"), None)
        if decorator is None and not named_tuple:
            return
        options = ast.unparse(decorator) if decorator else "frozen=True"
        frozen = "frozen=True" in options
        parameters = []
        for each in node.body:
            match each:
                case ast.AnnAssign(ast.Name(name), hint, value) if "ClassVar" not in ast.unparse(hint):
                    if name in self._fields and not name.isupper():
                        self._fields[name] = replace(self._fields[name], is_static=False, is_final=frozen)
                    default = ast.unparse(value) if value else ""
                    if "init=False" not in default:
                        bare = value is not None and last_name(value) == "field" and "default" not in default
                        parameters.append(Parameter(name, optional=bool(default) and not bare))
        generated = {"__init__": tuple(parameters), "__repr__": ()}
        if "eq=False" not in options:
            generated["__eq__"] = (Parameter("other"),)
        if frozen or "unsafe_hash=True" in options:
            generated["__hash__"] = ()
        for name, taken in generated.items():
            method = Method(name, self._owner, self._file, node.lineno, taken, is_implicit=True)
            self._methods.setdefault(name, [method])

    def _function(self, node: _Function) -> None:
        decorators = {last_name(each) for each in node.decorator_list}
        positional = node.args.posonlyargs + node.args.args
        bound = self._in_class and "staticmethod" not in decorators and bool(positional)
        static = not bound or "classmethod" in decorators
        if bound and not static:
            self._attributes(node, positional[0].arg)
        if decorators & {"overload", "setter", "deleter"}:
            return
        declared_abstract = any(name.startswith("abstract") for name in decorators)
        only_raises = not declared_abstract and _only_raises(node)
        method = Method(
            node.name,
            self._owner,
            self._file,
            node.lineno,
            _parameters(node.args)[int(bound) :],
            visibility=_visibility(node.name),
            is_static=static,
            is_abstract=declared_abstract or only_raises,
            only_raises=only_raises,
            is_property=bool(decorators & _PROPERTIES),
            is_documented=bool(ast.get_docstring(node)),
            damage=self._damaged.get(node.lineno),
        )
        if "register" in decorators:
            name = ast.unparse(node.decorator_list[0]).partition(".")[0]
            self._methods.setdefault(name, []).append(replace(method, name=name, is_implicit=True))
        else:
            self._methods[node.name] = [method]

    def _assignment(self, target: ast.expr, value: ast.expr | None, annotation: str) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._assignment(each, value, "")
        if not isinstance(target, ast.Name):
            return
        name = target.id
        alias = Method(name, self._owner, self._file, target.lineno, (), "", (), _visibility(name))
        if isinstance(value, ast.Name) and value.id in self._methods:
            original = self._methods[value.id][0]
            self._methods[name] = [
                replace(original, name=name, visibility=alias.visibility, is_implicit=True)
            ]
        elif isinstance(value, ast.Call) and last_name(value) == "property":
            self._methods[name] = [replace(alias, is_property=True, is_implicit=True)]
        elif not is_special(name):
            self._add_field(name, target.lineno, static=value is not None, final="Final" in annotation)
        elif isinstance(value, ast.Attribute | ast.Lambda):
            self._methods[name] = [replace(alias, parameters=ANY_ARGUMENTS, is_implicit=True)]

    def _attributes(self, function: _Function, receiver: str) -> None:
        for node in ast.walk(function):
            match node:
                case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner == receiver:
                    self._add_field(name, node.lineno, static=False, final=False)

    def _add_field(self, name: str, line: int, *, static: bool, final: bool) -> None:
        if not is_special(name) and (static or name not in self._fields):
            self._fields[name] = Field(
                name, self._owner, self._file, line, "", _visibility(name), static, final
            )


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a block, with those under its `if` and `try`."""
    for node in body:
        if isinstance(node, ast.If):
            yield from statements(node.orelse + node.body)
        elif isinstance(node, ast.Try):
            fallbacks = [each for handler in node.handlers for each in handler.body]
            yield from statements(fallbacks + node.body + node.orelse + node.finalbody)
        else:
            yield node


def last_name(node: ast.expr | None) -> str:
    """`dataclass` for each of `dataclass`, `dataclasses.dataclass` and `dataclass(frozen=True)`."""
    if isinstance(node, ast.Call):
        node = node.func
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _visibility(name: str) -> Visibility:
    return "private" if name.startswith("_") and not is_special(name) else "public"


def _parameters(arguments: ast.arguments) -> tuple[Parameter, ...]:
    positional = arguments.posonlyargs + arguments.args
    required = len(positional) - len(arguments.defaults)
    return (
        *(Parameter(each.arg, optional=index >= required) for index, each in enumerate(positional)),
        *([Parameter(arguments.vararg.arg, variadic=True)] if arguments.vararg else []),
        *(
            Parameter(each.arg, optional=default is not None, keyword_only=True)
            for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        ),
    )


def _only_raises(node: _Function) -> bool:
    match node.body:
        case [ast.Raise(error)] | [ast.Expr(ast.Constant()), ast.Raise(error)]:
            return last_name(error) == "NotImplementedError"
    return False
