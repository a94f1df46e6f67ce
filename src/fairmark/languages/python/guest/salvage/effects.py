"""What a statement or a function may do to a module's names and to the objects behind them."""

import ast
import re
from collections.abc import Iterator

from fairmark.languages.python.guest.salvage.blocks import without_prose

# A name and the attributes that are read from it.
Path = tuple[str, ...]
# ("binds", name), ("changes", object), ("calls", callee, arguments) or ("changes arguments", ()).
Effect = tuple[str, Path, tuple[Path, ...]]

MUTATORS = frozenset(
    """add append appendleft clear difference_update discard extend extendleft fill insert intersection_update
    pop popitem popleft put remove reverse setdefault sort subtract update""".split()  # noqa: SIM905
)
_CHANGES_ITS_ARGUMENT = frozenset(("shuffle", "heappush", "heappop", "heapify", "insort", "setattr"))
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_NEVER_RUNS = re.compile(r"""\s*if\b[ (]*_+name_+ *=""")
_BINDING = re.compile(
    r"^[ \t]*(?:class|def) +(\w+)|^[ \t]*(?:from [\w.]+ +)?import +\(?([\w, \t]+)|\bas (\w+)"
    r"|^[ \t]*for +([\w, ]+?) in\b"
    r"|^[ \t]*+(?!(?:if|elif|while|print)\b)([\w, ]++)(?::[^=\n]*+)?[-+*/|]?=(?!=)",
    re.MULTILINE | re.IGNORECASE,
)
_STORE = re.compile(r"^[ \t]*(\w+)[.\[][^=\n(]*=(?!=)", re.MULTILINE)
_CALL = re.compile(r"(?<![\w.])([\w.]++)\(")


def of_statement(statement: ast.stmt) -> list[Effect]:
    nodes = list(_walk([statement]))
    return [*(("binds", (name,), ()) for name in _bound(nodes)), *_uses(nodes)]


def of_function(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[Effect]:
    nodes = list(_walk(function.body))
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    parameters = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    own = (_bound(nodes) - shared) | parameters
    effects: list[Effect] = [("binds", (name,), ()) for name in shared]
    for kind, path, arguments in _uses(nodes):
        if path[0] in parameters and (kind == "changes" or path[-1] in MUTATORS):
            effects.append(("changes arguments", (), ()))
        elif path[0] not in own or kind == "calls":
            callee = ("", path[-1]) if path[0] in own else path
            effects.append((kind, callee, tuple(given for given in arguments if given[0] not in own)))
    return effects


def of_text(text: str) -> list[Effect]:
    """A guess, for a statement that cannot be parsed."""
    if _NEVER_RUNS.match(text):
        return []
    text = without_prose(text)
    if text.lstrip()[:6].lower() == "class ":
        text = text.partition("\n")[0]
    bound = re.findall(r"\w+", " ".join(" ".join(found) for found in _BINDING.findall(text)))
    bound += ["*"] * ("import *" in text)
    return [
        *(("binds", (name,), ()) for name in bound),
        *(("changes", (name,), ()) for name in _STORE.findall(text)),
        *(("calls", tuple(callee.split(".")), ()) for callee in _CALL.findall(text)),
    ]


def of_lost_function(text: str) -> list[Effect]:
    """The same guess for a function, whose assignments are its own unless it says `global`."""
    shared = re.findall(r"\w+", " ".join(re.findall(r"\bglobal ([\w, ]+)", text)))
    uses = [effect for effect in of_text(text) if effect[0] != "binds"]
    return [*uses, *(("binds", (name,), ()) for name in shared), ("changes arguments", (), ())]


def _walk(roots: list[ast.stmt]) -> Iterator[ast.AST]:
    """Without what has names of its own, except for the decorators, which run here."""
    pending: list[ast.AST] = list(roots)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Constant):
            continue
        yield node
        if isinstance(node, _SCOPES):
            pending += [ast.Call(decorator, [], []) for decorator in getattr(node, "decorator_list", ())]
        elif isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        else:
            pending += ast.iter_child_nodes(node)


def _bound(nodes: list[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
    return names


def _uses(nodes: list[ast.AST]) -> Iterator[Effect]:
    # After `for row in GRID` or `row = GRID[0]`, what changes `row` changes `GRID`.
    pairs = [(node.target, node.iter) for node in nodes if isinstance(node, ast.For)]
    pairs += [(node.targets[0], node.value) for node in nodes if isinstance(node, ast.Assign)]
    wholes = {part.id: _path(whole) for part, whole in pairs if isinstance(part, ast.Name)}

    def paths(*expressions: ast.AST) -> tuple[Path, ...]:
        found = [path for path in map(_path, expressions) if path]
        return (*found, *(wholes[path[0]] + path[1:] for path in found if wholes.get(path[0])))

    for node in nodes:
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed = node if isinstance(node, ast.Attribute) else node.value
            yield from (("changes", path, ()) for path in paths(changed))
        elif isinstance(node, ast.Call):
            arguments = paths(*node.args, *(named.value for named in node.keywords))
            for callee in paths(node.func):
                yield "calls", callee, arguments
                if callee[-1] in _CHANGES_ITS_ARGUMENT:
                    yield from (("changes", path, ()) for path in arguments[:1])


def _path(node: ast.AST) -> Path:
    attributes = []
    while isinstance(node, ast.Attribute | ast.Subscript):
        attributes += [node.attr] if isinstance(node, ast.Attribute) else []
        node = node.value
    return (node.id, *reversed(attributes)) if isinstance(node, ast.Name) else ()
