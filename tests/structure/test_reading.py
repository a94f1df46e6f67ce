"""The many ways to write a class, and sources that are broken or hostile."""

import pytest

ABSTRACT_VALUE = "from abc import *\nclass B(ABC):\n  @property\n  @abstractmethod\n  def value(self): ...\n"
HOOK = "class B:\n  def hook(self):\n    raise NotImplementedError\n"
DATA = "from dataclasses import *\n@dataclass(frozen=True)\nclass B:\n  x: int\n"
OVERLOADS = """class A:
  @singledispatchmethod
  def f(self, x): ...
  @f.register
  def _(self, x: int, y): ...
"""


@pytest.mark.parametrize(
    ("source", "question", "answer"),
    [
        (ABSTRACT_VALUE + "class A(B): ...", "is_abstract", True),
        (ABSTRACT_VALUE + "class A(B):\n  value = 10", "is_abstract", False),
        ("import abc\nclass A(metaclass=abc.ABCMeta): ...", "is_abstract", True),
        ("class A:\n  def __init__(self):\n    if type(self) is A: raise TypeError", "is_abstract", True),
        (HOOK.replace("B", "A"), "is_abstract", True),
        (HOOK + "class A(B): ...", "is_abstract", False),
        (HOOK.replace("B", "A"), "require_concrete()", None),
        ("class A: ...", "is_abstract", False),
        (
            DATA + "@dataclass(frozen=True)\nclass A(B):\n  y: int",
            'require_constructor(["int", "int"])',
            None,
        ),
        (DATA + "class A(B): ...", 'require_method("hashCode", [])', None),
        (DATA + "A = B", "name", "B"),
        (OVERLOADS, 'require_method("f", ["int", "int"])', None),
        ("class A:\n  def getX(self): ...", 'require_method("get_x")', None),
        ("class A:\n  def f(self): ...\n  __str__ = f", 'require_method("toString", [])', None),
        ("class A(Exception): ...", 'require_constructor(["Coordinate"])', None),
        ('from enum import Enum\nA = Enum("A", "UP, DOWN")', "enum_members", ("UP", "DOWN")),
        ("class B: ...\nclass C(B): ...\nclass D(B): ...\nclass A(C, D): ...", "ancestors", ("C", "D", "B")),
        ("class A(B): ...\nclass B(A): ...", "ancestors", ("B",)),
        (ABSTRACT_VALUE + "class A(B):\n  def f(self): self.value = 1", "require_private_fields()", None),
        ('class B:\n  def f(s): "F"\nclass A(B):\n  "A"\n  def f(s): ...', "require_documented()", None),
    ],
)
def test_python_idioms(ask, source, question, answer):
    assert ask({"m.py": source}, f'find("m.A").{question}') == answer


@pytest.mark.parametrize(
    ("source", "question", "answer"),
    [
        ("record A(int x, int y) { }", 'require_constructor(["int", "int"])', None),
        ("record A(int x) { }", 'require_method("x", [], returns="int", visibility="public")', None),
        ("interface A { void f(); }", 'require_method("f", visibility="public", abstract=True)', None),
        ("interface A { int N = 1; }", 'require_constant("N", visibility="public", final=True)', None),
        ("class A { void f(int a[], String... b) { } }", 'require_method("f", ["int[]", "String..."])', None),
        ("class B { private void f() { } } class A extends B { }", "methods", ()),
        ("class B<T> implements Runnable { } class A extends B<A> { }", "ancestors", ("B", "Runnable")),
        ("class B { static class A { } }", "qualified_name", "B.A"),
        (r"class A { int a\u00f1o; char c = '\u2022'; }", "fields[0].name", "año"),
    ],
)
def test_java_idioms(ask, source, question, answer):
    assert ask({"A.java": source}, f'find("A").{question}') == answer


def test_a_lower_case_name_finds_a_module_or_its_java_class(ask):
    line = 'find("text_tools").require_method("word_count", ["String"], static=True)'
    assert ask({"text_tools.py": "def word_count(text): ..."}, line) is None
    assert ask({"T.java": "class TextTools { static int wordCount(String s) { return 0; } }"}, line) is None
    assert ask({"text_tools.py": "def word_count(text): ..."}, 'find("TextTools")').startswith("blocked")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [("p.py", "# función\r\nclass Píldora: ..."), ("P.java", "// función\rclass Píldora { }")],
)
def test_encodings_and_line_ends(ask, encoding, name, text):
    assert ask({name: text.encode(encoding)}, 'find("Píldora").line') == 2


@pytest.mark.parametrize(
    ("files", "broken"),
    [
        ({"b.py": "class B:\n  def f(:", "a.py": "from b import B\nclass A(B):\n  def g(self): ..."}, "b.py"),
        ({"B.java": "class B {\n void f( { }\n}", "A.java": "class A extends B { void g() { } }"}, "B.java"),
    ],
)
def test_a_broken_file_blocks_only_what_needs_it(ask, files, broken):
    blocked = f"blocked: {broken} has a syntax error near line 2. [{broken}:2]"
    assert ask(files, 'find("A").require_method("f")') == blocked
    assert ask(files, "[each.require_method('f') for each in types()]") == blocked
    assert ask(files, "[each.name for each in types()]") == ["A", "B"]
    assert ask(files, 'find("A").require_method("g"), find("A").require_extends("B")') == (None, None)


@pytest.mark.parametrize(
    "files",
    [
        {
            "PrintTest.java": "class PrintTest { }",
            "BoardTest.java": "import org.junit.Test; class BoardTest { @Test void f( }",
            "module-info.java": "module m { }",
        },
        {
            "print_test.py": "class PrintTest: ...",
            "test_board.py": "class TestBoard: ...",
            "tests/boards.py": "import pytest\nclass Helper: ...",
            "board.py": "import unittest\nclass Inline(unittest.TestCase): ...",
        },
    ],
)
def test_stray_tests_do_not_count(ask, files):
    assert ask(files, "[each.name for each in types()]") == ["PrintTest"]


HOSTILE = {
    "huge.py": "x = 1\n" * 200_000,
    "brackets.py": "x = " + "(" * 50_000,
    "sum.py": "x = " + "1+" * 50_000 + "1",
    "signs.py": "x = " + "-" * 50_000 + "1",
    "null.py": "x = 1\n\0",
    "chain.py": "".join(f"class C{n}(C{n + 1}): ...\n" for n in range(200)),
    "circle.py": "from circle import *\nfrom circle import Y as X, X as Y\nclass Z(X): ...",
    "Nested.java": "class N { " * 5000 + "}" * 5000,
    "Brackets.java": "class B { int x = " + "(" * 20_000,
    "Dots.java": "class D extends " + "a." * 20_000 + "b { " + "a" * 100_000 + " x; }",
    "Bytes.java": bytes(range(256)) * 20,
}


@pytest.mark.parametrize("name", list(HOSTILE))
def test_a_hostile_file_harms_no_other(ask, name):
    good = {"good.py": "class Good: ..."} if name.endswith(".py") else {"Good.java": "class Good { }"}
    files = {**good, name: HOSTILE[name]}
    assert ask(files, 'find("Good").require_concrete()') is None
    assert ask(files, "[each.methods for each in types()]")
