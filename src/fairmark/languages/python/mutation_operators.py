"""The changes that make mutants: mutmut's, and a few more for the mistakes that students make.

Only this module touches mutmut, whose table of operators is not a public interface.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import libcst as cst
from mutmut.mutation.mutators import mutation_operators

# One change to a text is enough. A call without an argument only crashes, which any test notices.
_UNINFORMATIVE = ("string.lower", "string.upper", "argument.removal")
_OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}
_COPYING = ("list", "set", "dict", "copy", "deepcopy")


def _forgotten(node: cst.Expr | cst.Raise | cst.Return | cst.Del) -> Iterator[cst.CSTNode]:
    if not isinstance(node, cst.Expr) or isinstance(node.value, cst.Call):
        yield cst.Pass(semicolon=node.semicolon)


def _forced(node: cst.If) -> Iterator[cst.CSTNode]:
    for constant in ("False", "True"):
        yield node.with_changes(test=cst.Name(constant), whitespace_before_test=cst.SimpleWhitespace(" "))


def _unfiltered(node: cst.CompIf) -> Iterator[cst.CSTNode]:
    yield node.with_changes(test=cst.Name("True"), whitespace_before_test=cst.SimpleWhitespace(" "))


def _miscalled(node: cst.Call) -> Iterator[cst.CSTNode]:
    match node.func, node.args:
        case cst.Attribute(value=original, attr=cst.Name("copy")), ():
            yield original
        case cst.Name("abs"), (cst.Arg(value=original, star=""),):
            yield original.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
        case cst.Name(name), (cst.Arg(value=cst.Name() | cst.Attribute() as original),) if name in _COPYING:
            yield original
        case cst.Name(name), _ if name in _OPPOSITES:
            yield node.with_changes(func=cst.Name(_OPPOSITES[name]))


def _reworded(node: cst.FormattedString) -> Iterator[cst.CSTNode]:
    yield node.with_changes(parts=[cst.FormattedStringText("XX"), *node.parts])


_OPERATORS: list[tuple[Any, Callable[[Any], Iterable[cst.CSTNode]]]] = [
    *((kind, operator) for kind, name, operator in mutation_operators if name not in _UNINFORMATIVE),
    ((cst.Expr, cst.Raise, cst.Return, cst.Del), _forgotten),
    (cst.If, _forced),
    (cst.CompIf, _unfiltered),
    (cst.Call, _miscalled),
    (cst.FormattedString, _reworded),
]


class _Finder(cst.CSTVisitor):
    def __init__(self) -> None:
        self.changes: list[tuple[str, cst.CSTNode, cst.CSTNode]] = []
        self._scope: list[str] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            self._scope.append(node.name.value)
        if _never_runs(node):
            return False
        for kind, operator in _OPERATORS:
            if isinstance(node, kind):
                self.changes += [(".".join(self._scope), node, changed) for changed in operator(node)]
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        if isinstance(original_node, cst.FunctionDef | cst.ClassDef):
            self._scope.pop()


def _never_runs(node: cst.CSTNode) -> bool:
    match node:
        case cst.Annotation() | cst.Expr(value=cst.BaseString()):
            return True
        case cst.If(test=cst.Name("TYPE_CHECKING") | cst.Attribute(attr=cst.Name("TYPE_CHECKING"))):
            return True
    return False


def variants(source: str) -> Iterator[tuple[str, str]]:
    """Each changed text of `source`, after the name of the function that the change is in."""
    try:
        module = cst.parse_module(source)
    except cst.ParserSyntaxError as error:
        raise SyntaxError(error.message) from None
    finder = _Finder()
    module.visit(finder)
    for function, node, changed in finder.changes:
        try:
            yield function, cst.ensure_type(module.deep_replace(node, changed), cst.Module).code
        except cst.CSTValidationError:
            continue
