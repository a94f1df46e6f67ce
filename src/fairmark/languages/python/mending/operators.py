"""Edits for the slips that beginners make in Python."""

import re
import sys
from collections.abc import Iterator

from tree_sitter import Node

from fairmark.languages.editing import slips
from fairmark.languages.editing.operators import CERTAIN, is_leaving
from fairmark.languages.editing.source import Edit, Scope, Source, part, swap, text_of
from fairmark.model.text import Text

_IN_PLACE = r"append|extend|sort|reverse|insert|remove|add|update"
_CHANGING = rf"(?:\.(?:{_IN_PLACE}|pop|clear)\(|\[.*\] *[-+*]?=[^=]| *\+= *\[)"
_EMPTY = ("()", "[]", '""', "''")
_PLAIN_ANSWERS = ("0", "False", "True", "[]", "None", "-1", '""')


def edits(source: Source, scope: Scope) -> Iterator[Edit]:
    for node in scope.nodes:
        yield from _expressions(source, scope, node)
    for statement in filter(source.has_own_lines, scope.statements):
        made = (*_statement(source, scope, statement), *_indentation(source, statement))
        yield from (edit for edit in made if scope.name or not edit.text.startswith("return"))
    yield from _function(source, scope)


def _expressions(source: Source, scope: Scope, node: Node) -> Iterator[Edit]:
    text, kind = text_of(node), node.type
    if kind in ("tuple", "list") and node.named_child_count < 2:
        inner = text[1:-1].rstrip(", ")
        yield swap(
            node, f"[{inner}]" if kind == "tuple" else f"({inner}{',' * bool(inner)})", 0.3, slips.WRONG_TYPE
        )
    elif kind == "comparison_operator" and node.child_count == 3:
        left, sign, right = map(text_of, node.children)
        if right in (*_EMPTY, "None", "False") and sign in ("==", "!=", "is"):
            yield swap(node, f"len({left}) {'!=' if sign == '!=' else '=='} 0", 0.5, slips.EMPTY)
        if sign in ("==", "!="):
            yield swap(node.children[1], "in" if sign == "==" else "not in", 0.08, slips.COMPARISON)
    elif kind == "boolean_operator" and (found := re.fullmatch(r"(.+?) *== *(\S+) or ([^\s=<>]+)", text)):
        yield swap(node, f"{found[1]} in ({found[2]}, {found[3]})", 0.7, slips.CONDITION)
    elif kind == "not_operator":
        yield swap(node, text_of(part(node, "argument")), 0.3, slips.CONDITION)
    elif kind == "unary_operator":
        yield swap(node, text_of(part(node, "argument")), 0.2, slips.VALUE)
    elif kind == "call":
        yield from _call(scope, node)
    elif kind == "subscript":
        yield swap(node, text_of(part(node, "subscript")), 0.1, slips.WRONG_NAME)
        yield swap(node, text_of(part(node, "value")), 0.08, slips.WRONG_NAME)
    elif kind == "slice":
        for bound in (child for child in node.named_children if child.type != "integer"):
            yield from (swap(bound, f"{text_of(bound)} {sign} 1", 0.2, slips.OFF_BY_ONE) for sign in "+-")
    elif kind == "attribute" and not (node.next_sibling and node.next_sibling.type == "argument_list"):
        is_field = text_of(part(node, "attribute")) in scope.variables
        yield swap(node, f"{text}()", 0.02 if is_field else 0.2, slips.NOT_CALLED)
    elif kind == "identifier" and not source.is_member(node):
        yield from _name(source, scope, node)
    elif kind == "for_statement" and (walked := part(node, "right")):
        yield from _iteration(node, walked)
    elif kind == "augmented_assignment" and (added := part(node, "right")):
        yield swap(added, f"[{text_of(added)}]", 0.3, slips.WRONG_TYPE)
        yield swap(added, f"({text_of(added).removeprefix('(').removesuffix(')')},)", 0.2, slips.WRONG_TYPE)
    elif (
        kind == "binary_operator"
        and text_of(part(node, "operator")) == "+"
        and (added := part(node, "right"))
    ):
        for form in ("[{}]", "({},)", "str({})") if added.type != "integer" else ():
            yield swap(added, form.format(text_of(added)), 0.12, slips.WRONG_TYPE)
    elif kind in ("if", "elif") and node.parent and node.parent.type != "conditional_expression":
        yield swap(node, "if" if kind == "elif" else "elif", 0.1, slips.CONDITION)
        yield swap(node, "while", 0.05, slips.CONDITION)
    elif kind == "while":
        yield swap(node, "if", 0.1, slips.CONDITION)


def _call(scope: Scope, node: Node) -> Iterator[Edit]:
    function, given = text_of(part(node, "function")), part(node, "arguments")
    arguments = given.named_children if given and given.type == "argument_list" else []
    if function == "range":
        for bound in (argument for argument in arguments if argument.type != "integer"):
            yield from (swap(bound, f"{text_of(bound)} {sign} 1", 0.35, slips.OFF_BY_ONE) for sign in "+-")
            yield swap(bound, f"len({text_of(bound)})", 0.15, slips.WRONG_TYPE)
        if len(arguments) == 1:
            yield swap(arguments[0], f"1, {text_of(arguments[0])}", 0.2, slips.OFF_BY_ONE)
    if len(arguments) == 1 and function != "print":
        yield swap(node, text_of(arguments[0]), 0.1, slips.SPARE)
        if function in scope.variables:
            yield swap(node, f"{function}[{text_of(arguments[0])}]", 0.8, slips.PUNCTUATION)
    if not arguments and "." in function:
        yield swap(node, function.rpartition(".")[0], 0.08, slips.SPARE)


def _name(source: Source, scope: Scope, node: Node) -> Iterator[Edit]:
    name = text_of(node)
    variable = scope.variables.get(name)
    if variable and variable.role == "loop" and node.parent and part(node.parent, "left") != node:
        for whole in scope.parameters[:3]:
            yield swap(node, f"{whole}[{name}]", 0.08, slips.WRONG_NAME)
        yield from (swap(node, f"{name}[{index}]", 0.05, slips.VALUE) for index in "01")
    elif (variable and variable.role == "field") or (not variable and name in source.members):
        yield swap(node, f"self.{name}", 0.8, slips.WRONG_NAME)
    elif not variable and not source.is_known(name):
        if name in sys.stdlib_module_names:
            yield source.rewritten(1, 0, [f"import {name}"], CERTAIN, slips.NOT_IMPORTED)
        yield swap(node, name.capitalize(), CERTAIN * (name in ("true", "false", "none")), slips.MISSPELT)
    elif variable and scope.owner and node.parent and part(node.parent, "left") == node:
        yield swap(node, f"self.{name}", 0.6 if name in source.members else 0.05, slips.RESULT_DROPPED)


def _iteration(loop: Node, walked: Node) -> Iterator[Edit]:
    text = text_of(walked)
    if walked.type in ("identifier", "attribute"):
        is_changed = re.search(re.escape(text) + _CHANGING, text_of(part(loop, "body")))
        yield swap(walked, f"list({text})", 0.7 if is_changed else 0.02, slips.CHANGED_IN_LOOP)
        for form in ("range(len({}))", "enumerate({})", "range({})", "{}.items()", "reversed({})"):
            yield swap(walked, form.format(text), 0.12, slips.WRONG_TYPE)
    elif found := re.fullmatch(r"range *\((?:0, *)?len\((.+)\)\)", text):
        yield swap(walked, found[1], 0.15, slips.WRONG_TYPE)
    elif text.startswith("len("):
        yield swap(walked, f"range({text})", 0.9, slips.WRONG_TYPE)


def _statement(source: Source, scope: Scope, statement: Node) -> Iterator[Edit]:
    text = text_of(statement)
    if found := re.fullmatch(r"(?:return )?print *\((.*)\)", text, re.DOTALL):
        yield swap(statement, f"return {found[1]}", 0.9, slips.PRINTED)
    elif found := re.fullmatch(rf"(?:([\w.]+) *= *|return )(([\w.]+)\.(?:{_IN_PLACE})\(.*\))", text):
        rest = (
            "" if found[1] == found[3] else f"\n{source.margin(statement)}{text[: found.start(2)]}{found[3]}"
        )
        yield swap(statement, found[2] + rest, 0.95, slips.RETURNS_NOTHING)
    elif statement.type == "expression_statement" and (inner := statement.children[0]).type == "assignment":
        if value := part(inner, "right"):
            yield from _copies(value, slips.NO_COPY)
    elif statement.type == "expression_statement" and statement.children[0].type != "augmented_assignment":
        yield swap(
            statement, f"return {text}", 0.1 if statement.next_named_sibling else 0.6, slips.NOT_RETURNED
        )
        for name in dict.fromkeys(word for word in re.findall(r"\w+", text) if word in scope.variables):
            yield swap(statement, f"{name} = {text}", 0.2, slips.RESULT_DROPPED)
        yield swap(statement, text.replace("==", "=", 1), 0.8, slips.OPERATOR)
    elif statement.type == "return_statement":
        yield from _return(source, scope, statement)
    if statement.type in ("pass_statement", "break_statement", "continue_statement"):
        yield from (
            swap(statement, f"return {answer}", 0.05, slips.NOT_RETURNED) for answer in _answers(scope)
        )
    if statement.type == "while_statement" and (body := part(statement, "body")) and body.named_children:
        tested = re.findall(r"\w+", text_of(part(statement, "condition")))
        for step in (f"{name} {sign}= 1" for name in tested if name in scope.variables for sign in "+-"):
            yield source.beside(body.named_children[-1], step, 0.3, slips.STEP_MISSING, after=True)


def _copies(value: Node, slip: Text) -> Iterator[Edit]:
    if value.type in ("identifier", "attribute"):
        yield swap(value, f"{text_of(value)}.copy()", 0.25, slip)
        yield swap(value, f"list({text_of(value)})", 0.15, slip)


def _return(source: Source, scope: Scope, statement: Node) -> Iterator[Edit]:
    for answer in _answers(scope):
        yield swap(statement, f"return {answer}", 0.06, slips.VALUE)
    if value := next(iter(statement.named_children), None):
        yield from _copies(value, slips.NO_COPY) if value.type == "attribute" else ()
        for form in ("list({})", "tuple({})", "len({})", "str({})", "int({})", "not {}", "{} > 0", "{} == 1"):
            yield swap(value, form.format(text_of(value)), 0.07, slips.WRONG_TYPE)
    loop = source.loop_around(statement)
    if loop and source.last_line(loop) == source.last_line(statement):
        clause = statement.parent.parent if statement.parent else None
        is_alone = clause and clause.type == "else_clause" and not statement.prev_named_sibling
        first = source.line_at((clause if clause and is_alone else statement).start_byte)
        moved = [source.margin(loop) + text_of(statement)]
        yield source.rewritten(first, source.last_line(statement), moved, 0.9, slips.RETURNED_IN_LOOP)


def _answers(scope: Scope) -> list[str]:
    own = [name for name, variable in scope.variables.items() if variable.role != "field"][:8]
    return [*own, *_PLAIN_ANSWERS, *(f"len({name})" for name in scope.parameters[:3])]


def _indentation(source: Source, statement: Node) -> Iterator[Edit]:
    first, last = source.line_at(statement.start_byte), source.last_line(statement)
    margins = []
    if not statement.next_named_sibling and statement.prev_named_sibling:
        around = (up for up in source.ancestors(statement) if source.last_line(up) == last)
        margins += [
            source.margin(up) for up in around if source.is_statement(up) and up.type.endswith("statement")
        ]
    before = statement.prev_named_sibling
    while before and before.named_children and not source.is_simple(before):
        block = before.named_children[-1]
        block = block if block.type == "block" else part(block, "body") or part(block, "consequence") or block
        if before := next(reversed(block.named_children), None):
            margins += [] if is_leaving(before) else [source.margin(before)]
    code = source.dedented(statement).split("\n")
    for margin in margins:
        yield source.rewritten(first, last, [margin + line for line in code], 0.3, slips.INDENTATION)


def _function(source: Source, scope: Scope) -> Iterator[Edit]:
    top = [statement for statement in scope.statements if statement.parent == part(scope.node, "body")]
    if not top or not source.has_own_lines(top[0]):
        return
    if not is_leaving(top[-1]):
        for answer in _answers(scope):
            yield source.beside(top[-1], f"return {answer}", 0.3, slips.NOT_RETURNED, after=True)
    step = source.margin(top[0]).removeprefix(source.margin(scope.node))
    for name in (name for name in scope.parameters[:3] if name != "self"):
        if re.search(name + _CHANGING, text_of(scope.node)):
            yield source.beside(top[0], f"{name} = {name}.copy()", 0.4, slips.CHANGED_ARGUMENT, after=False)
        for answer in _PLAIN_ANSWERS:
            guard = f"if len({name}) == 0:\n{step}return {answer}"
            yield source.beside(top[0], guard, 0.07, slips.EMPTY, after=False)
    if scope.name == "__eq__" and not any(
        s.name == "__hash__" and s.owner == scope.owner for s in source.scopes
    ):
        compared = list(dict.fromkeys(re.findall(r"\bself\.\w+", text_of(scope.node))))
        for value in (f"({', '.join(compared)},)", f"repr([{', '.join(compared)}])"):
            method = f"def __hash__(self):\n{step}return hash({value})"
            yield source.beside(scope.node, method, CERTAIN, slips.NO_HASH, after=True)
