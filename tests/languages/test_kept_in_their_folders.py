"""Other packages ask a language for a capability, and do not know it by name."""

import ast
import re

from harness import ROOT

PACKAGE = ROOT / "src/fairmark"
# These two kinds wrap a language's own test framework.
EXEMPT = ("languages/", "kinds/junit/", "kinds/pytest/")
# Not `python` as a variable, PYTHONPATH or `.py`: fairmark and its pytest suites are in Python themselves.
IN_A_NAME = re.compile(r"(?i)java|python_(?!version)|_python")
IN_A_STRING = re.compile(r"(?i)\b(java|python3?)\b")
A_FOLDER = re.compile(r"fairmark\.languages\.(java|python)\b")


def names_a_language(source):
    """Comments and sentences do not count."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module, names) if any(A_FOLDER.match(f"{module}.{n.name}") for n in names):
                return True
            case ast.alias(name) if A_FOLDER.match(name):
                return True
            case ast.Constant(str(text)) if " " not in text and IN_A_STRING.search(text):
                return True
            case (
                ast.Name(name)
                | ast.Attribute(attr=name)
                | ast.arg(name)
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
            ) if IN_A_NAME.search(name):
                return True
    return False


def test_code_counts_and_prose_does_not():
    code = ["from fairmark.languages import java", "x.is_python", "f.endswith('.java')", "name == 'python'"]
    assert all(map(names_a_language, code))
    assert not names_a_language("'Java needs this.'  # java")


def test_at_most_five_files_name_python_or_java():
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.py")}
    outside = [name for name in paths if not name.startswith(EXEMPT)]
    naming = [name for name in outside if names_a_language(paths[name].read_bytes())]
    assert len(naming) <= 5, naming
