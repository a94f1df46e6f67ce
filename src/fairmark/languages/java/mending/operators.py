"""Edits for the slips that beginners make in Java."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import CERTAIN
from fairmark.languages.editing.source import Edit, Scope, Source, part, swap, text_of

_PRIMITIVE = ("int", "long", "short", "byte", "char", "boolean", "double", "float")
_COPIES = {"List": "ArrayList", "ArrayList": "ArrayList", "Set": "HashSet", "HashSet": "HashSet"}
_COPIES |= {"Map": "HashMap", "HashMap": "HashMap"}
_IN_JAVA_UTIL = (*_COPIES, "Arrays", "Collections", "Objects", "Scanner", "Random", "TreeMap", "TreeSet")


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        if node.type == "binary_expression":
            yield from _binary(scope, node)
        elif node.type == "unary_expression":
            yield swap(node, text_of(part(node, "operand")), 0.3, slips.CONDITION)
        elif node.type == "assignment_expression":
            yield from _assignment(scope, node)
        elif node.type == "return_statement" and node.named_children:
            yield from _copy(scope, node.named_children[0])
        elif node.type == "expression_statement":
            yield from _dropped_result(scope, node)
        elif (
            node.type == ";"
            and node.parent
            and node in (part(node.parent, n) for n in ("body", "consequence"))
        ):
            yield swap(node, "", 0.95, slips.PUNCTUATION)
        elif node.type == "switch_block_statement_group" and node.named_child_count > 1:
            yield source.beside(node.named_children[-1], "break;", 0.5, slips.STEP_MISSING, after=True)
        if node.type == "while_statement" and (body := part(node, "body")) and body.named_children:
            tested = re.findall(r"\w+", text_of(part(node, "condition")))
            for step in (
                f"{name}{sign};" for name in tested if _type(scope, name) == "int" for sign in ("++", "--")
            ):
                yield source.beside(body.named_children[-1], step, 0.3, slips.STEP_MISSING, after=True)
        if node.type in source.loop_types:
            yield from _early_return(source, node)


def imports(source: Source, line: int) -> Iterator[Edit]:
    package = next((n for n in source.root.children if n.type == "package_declaration"), None)
    at = source.last_line(package) + 1 if package else 1
    words = re.findall(r"\w+", "".join(source.lines[line - 1 : line]))
    if set(words) & set(_IN_JAVA_UTIL):
        yield source.rewritten(at, at - 1, ["import java.util.*;"], CERTAIN, slips.NOT_IMPORTED)


def _type(scope: Scope, expression: str) -> str:
    variable = scope.variables.get(expression.removeprefix("this."))
    return variable.type if variable else ""


def _binary(scope: Scope, node: Node) -> Iterator[Edit]:
    left, sign, right = (text_of(part(node, name)) for name in ("left", "operator", "right"))
    types = {_type(scope, left), _type(scope, right)}
    is_plain = types & set(_PRIMITIVE) or any(
        re.fullmatch(r"null|-?\d+|'.*'", side) for side in (left, right)
    )
    if sign in ("==", "!=") and not is_plain:
        likelihood = 0.95 if "String" in types or '"' in left + right else 0.5
        yield swap(node, f"{'!' * (sign == '!=')}{left}.equals({right})", likelihood, slips.IDENTITY)
    elif sign == "/":
        yield swap(node, f"(double) {left} / {right}", 0.6, slips.WHOLE_DIVISION)


def _assignment(scope: Scope, node: Node) -> Iterator[Edit]:
    target, value = part(node, "left"), part(node, "right")
    if not (target and value and text_of(part(node, "operator")) == "="):
        return
    if text_of(target) == text_of(value):
        yield swap(target, f"this.{text_of(target)}", CERTAIN, slips.RESULT_DROPPED)
    elif _type(scope, text_of(target)) in ("int", "long", "double", "String"):
        yield swap(node, f"{text_of(target)} += {text_of(value)}", 0.2, slips.OPERATOR)
    yield from _copy(scope, value)


def _copy(scope: Scope, value: Node) -> Iterator[Edit]:
    text = text_of(value)
    declared = _type(scope, text)
    if declared.endswith("[]"):
        yield swap(value, f"{text}.clone()", 0.4, slips.NO_COPY)
    elif copying := _COPIES.get(declared.partition("<")[0]):
        yield swap(value, f"new java.util.{copying}<>({text})", 0.4, slips.NO_COPY)


def _dropped_result(scope: Scope, statement: Node) -> Iterator[Edit]:
    subject = text_of(part(statement.children[0], "object"))
    if _type(scope, subject) == "String":
        yield swap(statement, f"{subject} = {text_of(statement)}", 0.9, slips.RESULT_DROPPED)


def _early_return(source: Source, loop: Node) -> Iterator[Edit]:
    """An `else` that returns in the loop's first round."""
    body = part(loop, "body")
    choice = body.named_children[-1] if body and body.named_children else None
    kept, other = (choice and part(choice, name) for name in ("consequence", "alternative"))
    if kept and other and re.fullmatch(r"\{?\s*return [^;]*;\s*\}?", text_of(other)):
        yield Edit(kept.end_byte, other.end_byte, "", 0.8, slips.RETURNED_IN_LOOP)
