"""Writes calls as a Java program. The student's own signatures say which literal each argument needs."""

import ast
import json
import re

from fairmark.languages.capabilities.examples import CannotWrite, Examples, Line, members_of
from fairmark.languages.declarations import Declaration, Method
from fairmark.languages.program import Program

_WORDS = {
    "nan": "Double.NaN",
    "inf": "Double.POSITIVE_INFINITY",
    "None": "null",
    "True": "true",
    "False": "false",
}
_SUFFIXES = {"long": "L", "float": "f", "double": ".0"}
_INDENT = " " * 8


class JavaExamples(Examples):
    def write(self, lines: list[Line], program: Program) -> str:
        return _Writer(program).write(lines)


class _Writer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._variables: set[str] = set()
        self._imports: set[str] = set()

    def write(self, lines: list[Line]) -> str:
        body = [_INDENT + text for line in lines if (text := self._line(line))]
        imports = [f"import {name};" for name in sorted(self._imports)]
        head = ["public class Example {", "    public static void main(String[] args) throws Exception {"]
        return "\n".join([*imports, *[""] * bool(imports), *head, *body, "    }", "}"])

    def _line(self, line: Line) -> str:
        statement = line.statement
        if isinstance(statement, ast.Assign):
            target, value = statement.targets[0], self._code(statement.value)
            if isinstance(target, ast.Name):
                self._variables.add(target.id)
                return f"var {target.id} = {value};"
            return f"{self._code(target)} = {value};"
        if not isinstance(statement, ast.Expr):
            raise CannotWrite
        code = self._code(statement.value)
        if not line.is_last:
            if not isinstance(statement.value, ast.Call | ast.Compare):
                return ""
            code = code.removeprefix("!")
            return f"try {{ {code}; }} catch (Exception expected) {{ }}" if line.call.raised else f"{code};"
        method = self._method(statement.value) if isinstance(statement.value, ast.Call) else None
        returns = method.returns if method else ""
        if returns == "void":
            return f"{code};"
        if returns.endswith("[]"):
            code = f"{self._library('Arrays')}.{'deepToString' if '[][]' in returns else 'toString'}({code})"
        return f"System.out.println({code});"

    def _code(self, node: ast.expr, kind: str = "") -> str:
        """`kind` is the type that is declared for it, if that is known."""
        match node:
            case ast.Constant(value=str(text)):
                return _text(text, kind)
            case (
                ast.Constant(value=None | True | False)
                | ast.Name(id="null" | "true" | "false" | "nan" | "inf")
            ):
                return _WORDS.get(ast.unparse(node), ast.unparse(node))
            case ast.Constant(value=int(number)):
                is_long = number >= 2**31 and kind != "int"
                return f"{number}{_SUFFIXES.get(kind.lower(), 'L' * is_long)}"
            case ast.Constant(value=float(real)):
                return f"{real!r}{'f' if kind.lower() == 'float' else ''}"
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return f"-{self._code(operand, kind)}"
            case ast.Name(id=name):
                return name if name in self._variables else self._qualified(name)
            case ast.Attribute(value=owner, attr=name):
                return f"{self._code(owner)}.{name}"
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as sign], comparators=[right]):
                return f"{'!' * isinstance(sign, ast.NotEq)}{self._code(left)}.equals({self._code(right)})"
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                return self._collection(items, kind or ("Set" if isinstance(node, ast.Set) else ""))
            case ast.Dict(keys=keys, values=items):
                inner = [*_type_arguments(kind), "", ""]
                pairs = zip(keys, items, strict=True)
                entries = (
                    f"Map.entry({self._code(k, inner[0])}, {self._code(v, inner[1])})" for k, v in pairs if k
                )
                listed = f"{self._library('Map')}.ofEntries({', '.join(entries)})"
                return f"new {self._library('HashMap')}<>({listed})"
            case ast.Call(func=ast.Name(id="hash"), args=[target]):
                return f"{self._code(target)}.hashCode()"
            case ast.Call(func=ast.Name(id="set"), args=[]):
                return self._collection([], kind or "Set")
            case ast.Call(keywords=[]):
                return self._call(node)
        raise CannotWrite

    def _call(self, node: ast.Call) -> str:
        method = self._method(node)
        kinds = [each.type for each in method.parameters] if method else []
        if kinds and kinds[-1].endswith("...") and not (node.args and isinstance(node.args[-1], ast.List)):
            kinds[-1:] = [kinds[-1].removesuffix("...")] * len(node.args)
        arguments = ", ".join(map(self._code, node.args, kinds or [""] * len(node.args)))
        return f"{'new ' * bool(self._constructed(node))}{self._code(node.func)}({arguments})"

    def _collection(self, items: list[ast.expr], kind: str) -> str:
        kind = kind.replace("...", "[]")
        if kind.endswith("[]"):
            return f"new {kind} {{{', '.join(self._code(item, kind[:-2]) for item in items)}}}"
        inner, outer = next(iter(_type_arguments(kind)), ""), kind.partition("<")[0]
        concrete = {"Set": "HashSet", "Queue": "LinkedList", "Deque": "LinkedList"}.get(outer, outer)
        concrete = concrete if re.fullmatch(r"\w+(List|Set|Deque)", concrete) else "ArrayList"
        listed = f"{self._library('Arrays')}.asList({', '.join(self._code(item, inner) for item in items)})"
        return f"new {self._library(concrete)}<>({listed if items else ''})"

    def _constructed(self, node: ast.Call) -> Declaration | None:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        return self._program.named(name) if name[:1].isupper() else None

    def _method(self, node: ast.Call) -> Method | None:
        name = ast.unparse(node.func).rpartition(".")[2]
        everywhere = (method for each in self._program.declarations for method in each.methods)
        made = self._constructed(node)
        candidates = made.constructors if made else (method for method in everywhere if method.name == name)
        return next((method for method in candidates if method.accepts(len(node.args))), None)

    def _qualified(self, name: str) -> str:
        """A class, or a static member that the test took from a module."""
        declarations = self._program.declarations
        if found := next((each for each in declarations if each.name == name), None):
            if package := self._program.units[found.file].namespace:
                self._imports.add(f"{package}.{found.path.partition('.')[0]}")
            return found.path
        for each in declarations:
            if any(member.name == name and member.is_static for member in members_of(each)):
                return f"{self._qualified(each.name)}.{name}"
        raise CannotWrite

    def _library(self, name: str) -> str:
        self._imports.add(f"java.util.{name}")
        return name


def _text(text: str, kind: str) -> str:
    escaped = json.dumps(text, ensure_ascii=not text.isprintable())[1:-1]
    if kind in ("char", "Character") and len(text) == 1:
        return "'\\''" if text == "'" else f"'{escaped}'"
    return f'"{escaped}"' + (".toCharArray()" if kind == "char[]" else "")


def _type_arguments(kind: str) -> list[str]:
    """Enough for `Map<String, List<Long>>`: a key's type has no comma."""
    return [
        part.strip() for part in kind.partition("<")[2][:-1].split(",", 0 if "Map" not in kind[:16] else 1)
    ]


CAPABILITY = JavaExamples()
