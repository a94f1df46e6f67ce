"""Rewrites `assert` so that a failure keeps its operands.

pytest's own rewriting takes the `repr` of everything in sight, which here would call the student's code.
"""

import ast
from typing import cast

_LEFT, _RIGHT, FAILURE = "@left", "@right", "@failure"
_SIGNS = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in",
}  # fmt: skip


def failure(
    source: str, sign: str, left: object, right: object, literal_left: bool, *message: object
) -> AssertionError:
    error = AssertionError(*message)
    vars(error)["operands"] = (source, sign, left, right, literal_left)
    return error


class _Rewriter(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        steps = self._steps(node.test, node.msg)
        return [ast.fix_missing_locations(ast.copy_location(step, node)) for step in steps]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.expr) else super().generic_visit(node)

    def _steps(self, test: ast.expr, message: ast.expr | None) -> list[ast.stmt]:
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            return [step for part in test.values for step in self._steps(part, message)]
        left, right = ast.Name(_LEFT, ast.Load()), ast.Name(_RIGHT, ast.Load())
        condition: ast.expr
        if isinstance(test, ast.Compare) and len(test.ops) == 1:
            operands, sign = [test.left, test.comparators[0]], _SIGNS[type(test.ops[0])]
            condition = ast.Compare(left, test.ops, [right])
        elif isinstance(test, ast.Call) and _is_equals(test):
            operands, sign = [cast(ast.Attribute, test.func).value, test.args[0]], "equals"
            condition = ast.Call(ast.Attribute(left, "equals", ast.Load()), [right], [])
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            operands, sign, condition = (
                [test.operand, ast.Constant(False)],
                "not",
                ast.UnaryOp(ast.Not(), left),
            )
        else:
            operands, sign, condition = [test, ast.Constant(True)], "true", left
        facts = [
            ast.Constant(ast.unparse(test)),
            ast.Constant(sign),
            left,
            right,
            ast.Constant(_is_literal(operands[0])),
        ]
        error = ast.Call(ast.Name(FAILURE, ast.Load()), [*facts, *([message] if message else [])], [])
        return [
            ast.Assign([ast.Name(_LEFT, ast.Store())], operands[0]),
            ast.Assign([ast.Name(_RIGHT, ast.Store())], operands[1]),
            ast.If(ast.UnaryOp(ast.Not(), condition), [ast.Raise(error)], []),
            ast.Delete([ast.Name(_LEFT, ast.Del()), ast.Name(_RIGHT, ast.Del())]),
        ]


def _is_equals(call: ast.Call) -> bool:
    """`a.equals(b)`, which is how frames are compared."""
    is_plain = len(call.args) == 1 and not call.keywords and not isinstance(call.args[0], ast.Starred)
    return is_plain and isinstance(call.func, ast.Attribute) and call.func.attr == "equals"


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Name):
        return node.id.lower().startswith(("expected", "want"))
    return not any(isinstance(part, ast.Name) for part in ast.walk(node))


def keep_operands(tree: ast.Module) -> None:
    _Rewriter().visit(tree)
