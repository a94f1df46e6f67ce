"""Reads the declarations of a Python file."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairmark.languages.declarations import Damage, Declaration, Unit, dotted
from fairmark.languages.python.members import Members, last_name, statements
from fairmark.languages.python.syntax_errors import parsed

_HEADER = re.compile(r"^class +(\w+)", re.MULTILINE)
_ENUMS = {"Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"}


def read(file: str, text: str) -> Unit:
    try:
        return _unit(file, text, *parsed(text))
    except SyntaxError as error:
        return replace(skim(file, text), error_line=error.lineno or 1)
    except ValueError:
        return replace(skim(file, text), error_line=text.partition("\0")[0].count("\n") + 1)
    except (RecursionError, MemoryError):
        return replace(skim(file, text), too_large=True)


def skim(file: str, text: str) -> Unit:
    """Guess which classes a file that cannot be parsed was meant to hold."""
    namespace = _module_name(file)
    declarations = tuple(Declaration(name, file, 1) for name in dict.fromkeys(_HEADER.findall(text)))
    return Unit(file, text, namespace, declarations, module=Declaration(namespace, file, 1, "module"))


def _module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _unit(file: str, text: str, tree: ast.Module, damaged: Mapping[int, Damage]) -> Unit:
    namespace = _module_name(file)
    imports = dict(_imports(file, tree))
    members = Members(namespace.rpartition(".")[2], file, damaged, in_class=False)
    members.read(tree.body)
    module = Declaration(
        namespace,
        file,
        1,
        "module",
        is_documented=bool(ast.get_docstring(tree)),
        methods=members.methods(),
        fields=members.fields(),
    )
    # A later class of the same name replaces an earlier one.
    declarations = {each.path: each for each in _declarations(file, tree.body, "", imports, damaged)}
    wildcards = tuple(target[:-2] for target in imports.values() if target.endswith(".*"))
    unit = Unit(file, text, namespace, tuple(declarations.values()), imports, wildcards, module)
    return replace(unit, programs=(_program_name(file),)) if any(map(_starts_something, tree.body)) else unit


def _program_name(file: str) -> str:
    """Without its folders, which need not be those that it runs in."""
    return file.removesuffix("/__main__.py").rpartition("/")[2]


def _starts_something(node: ast.stmt) -> bool:
    match node:
        case ast.If(test):
            return "__main__" in ast.unparse(test)
        case ast.Expr(ast.Call(function)):
            return not ast.unparse(function).startswith(("print", "sys.path.", "random."))
    return isinstance(node, ast.While)


def _imports(file: str, tree: ast.Module) -> Iterator[tuple[str, str]]:
    for node in statements(tree.body):
        match node:
            case ast.Import(names):
                yield from ((each.asname, each.name) for each in names if each.asname)
            case ast.ImportFrom(module, names, level):
                origin = dotted(*(file.split("/")[:-level] if level else ()), module or "")
                for each in names:
                    target = dotted(origin, each.name)
                    yield target if each.name == "*" else each.asname or each.name, target
            case ast.Assign([ast.Name(alias)], ast.Name() | ast.Attribute() as value):
                yield alias, ast.unparse(value)


def _declarations(
    file: str, body: list[ast.stmt], outer: str, imports: dict[str, str], damaged: Mapping[int, Damage]
) -> Iterator[Declaration]:
    for node in statements(body):
        match node:
            case ast.ClassDef() if not any(last_name(base) == "TestCase" for base in node.bases):
                yield _class(file, node, outer, imports, damaged)
                yield from _declarations(file, node.body, dotted(outer, node.name), imports, damaged)
            case ast.Assign([ast.Name(name)], ast.Call(maker, [_, names])) if last_name(maker) in _ENUMS:
                yield Declaration(dotted(outer, name), file, node.lineno, "enum", enum_members=_listed(names))


def _class(
    file: str, node: ast.ClassDef, outer: str, imports: dict[str, str], damaged: Mapping[int, Damage]
) -> Declaration:
    bases = tuple(ast.unparse(base).partition("[")[0] for base in node.bases)
    markers = {
        imports.get(name, name).rpartition(".")[2]
        for name in (*bases, *(last_name(each.value) for each in node.keywords))
    }
    members = Members(node.name, file, damaged, in_class=True)
    members.read(node.body)
    members.add_generated(node, named_tuple="NamedTuple" in markers)
    is_enum = bool(markers & _ENUMS)
    fields = members.fields()
    constants = tuple(each.name for each in fields if is_enum and each.is_static and each.name[0] != "_")
    return Declaration(
        dotted(outer, node.name),
        file,
        node.lineno,
        "enum" if is_enum else "interface" if "Protocol" in markers else "class",
        bases,
        marked_abstract=bool(markers & {"ABC", "ABCMeta", "Protocol"}) or _refuses_instances(node),
        is_documented=bool(ast.get_docstring(node)),
        methods=members.methods(),
        constructors=members.constructors(),
        fields=tuple(each for each in fields if each.name not in constants),
        enum_members=constants,
    )


def _refuses_instances(node: ast.ClassDef) -> bool:
    """Whether its constructor says `if type(self) is Craft: raise ...`, or the like."""
    guard = re.compile(rf"(?:type\(\w+\)|\w+\.__class__|cls) (?:is|==) {node.name}")
    return any(
        isinstance(step, ast.If)
        and isinstance(step.body[0], ast.Raise)
        and guard.fullmatch(ast.unparse(step.test))
        for method in node.body
        if isinstance(method, ast.FunctionDef) and method.name in ("__init__", "__new__")
        for step in method.body
    )


def _listed(names: ast.expr) -> tuple[str, ...]:
    """The members in `Enum("Side", "LEFT RIGHT")`, also when given as a list, as pairs or as a dict."""
    texts = (each.value for each in ast.walk(names) if isinstance(each, ast.Constant))
    if isinstance(names, ast.Dict):
        texts = (key.value for key in names.keys if isinstance(key, ast.Constant))
    return tuple(word for text in texts if isinstance(text, str) for word in text.replace(",", " ").split())
