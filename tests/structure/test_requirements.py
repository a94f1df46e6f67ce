"""One design in both languages: each requirement passes on it, and fails when it is broken."""

import pytest

from fairmark.model.errors import CourseError

JAVA = {
    "src/Craft.java": """\
        package model;
        /** A craft. */
        public abstract class Craft {
            public static final char HIT_SYMBOL = '•';
            private static int SIDE = 5;
            private String name;
            protected int shape[][];
            /** Named. */
            protected Craft(String name) { }
            /** Unnamed. */
            protected Craft() { }
            /** Copies. */
            public abstract Craft copy();
            /** Shoots. */
            // A remark may stand in between.
            public boolean hit(final model.Craft by) throws Sunk, IllegalStateException { return true; }
            /** Cells. */
            public java.util.Set<Craft> getCells() { return null; }
            /** Cells from there. */
            public java.util.Set<Craft> getCells(int x) { return null; }
            /** Makes one. */
            public static Craft create(int... sizes) { return null; }
            /** Text. */
            @Override public String toString() { return name; }
        }
        """,
    "Ship.java": "package model.ship; import model.*; public class Ship extends Craft { "
    "public Ship copy() { return this; } }",
    "Sunk.java": "package model; public class Sunk extends java.io.IOException { }",
    "Side.java": "package model; public enum Side { LEFT, RIGHT; void turn() { } }",
}
PYTHON = {
    "model/craft.py": '''\
        from abc import ABC, abstractmethod
        _SIDE = 5
        class Craft(ABC):
            """A craft."""
            HIT_SYMBOL = "•"
            def __init__(self, name=""):
                self._name, self.shape = name, []
            @abstractmethod
            def copy(self):
                """Copies."""
            def hit(self, by):
                """Shoots."""
            def get_cells(self, x=None):
                """Cells."""
            @staticmethod
            def create(*sizes):
                """Makes one."""
            def __str__(self):
                return self._name
        ''',
    "model/ship/__init__.py": "from .boats import *",
    "model/ship/boats.py": "from ..craft import Craft as Base\nclass Ship(Base):\n    def copy(self): ...",
    "model/__init__.py": "import enum\nclass Sunk(OSError): ...\nclass Side(enum.Enum): LEFT, RIGHT = 1, 2",
}
HIT = 'find("Ship").require_method("hit", ["Craft"], returns="boolean", visibility="public", throws=["Sunk"])'
CREATE = 'find("Craft").require_method("create", ["int..."], static=True, throws=[])'
CELLS = 'find("Craft").require_method("get_cells", [], returns="Set<Craft>")'
COPY = 'find("Ship").require_method("copy", [], returns="Craft", abstract=False)'
SYMBOL = 'find("Craft").require_constant("HIT_SYMBOL", visibility="public", type="char", final=True)'
PRIVATE = 'find("Craft").require_private_fields(allow=["shape"])'
DOCUMENTED = 'find("Craft").require_documented()'
ABSTRACT = 'find("model.Craft").require_abstract()'
EXTENDS = 'find("model.ship.Ship").require_extends("Craft")'
CHECKED = 'find("Sunk").require_extends("Exception")'
ENUM = 'find("Edge", "Side").require_enum("LEFT", "RIGHT", exactly=True)'
BUILT = 'find("Craft").require_constructor(["String"], visibility="protected")'
TEXT = 'find("Ship").require_method("toString", [], returns="str")'
CONCRETE = 'find("Ship").require_concrete()'
ALL = [
    *(HIT, CREATE, CELLS, COPY, SYMBOL, PRIVATE, DOCUMENTED, ABSTRACT, EXTENDS, CHECKED, ENUM, BUILT, TEXT),
    CONCRETE,
    'find("Craft").require_constant(["LENGTH", "SIDE"], visibility="private")',
    'find("Craft").require_method("getCells", ["long|int"], returns="Set")',
    'find("Ship").require_constructor([])',
]


@pytest.mark.parametrize("files", [JAVA, PYTHON], ids=["java", "python"])
def test_the_right_design_passes_everything(ask, files):
    assert {line: fault for line in ALL if (fault := ask(files, line))} == {}
    assert ask(files, '[find("Ship").has_method(name) for name in ("getCells", "sink")]') == [True, False]


@pytest.mark.parametrize("files", [{}, {"craft.py": ""}, {"Craft.java": "package model;"}])
def test_an_empty_submission_passes_nothing(ask, files):
    for line in [*ALL, "[each.require_documented() for each in types()]"]:
        assert ask(files, line).startswith("blocked: Your submission has no class")


@pytest.mark.parametrize(
    ("files", "old", "new", "line", "message"),
    [
        (JAVA, "hit(", "hits(", HIT, "Ship has no hit. The closest is hits. [src/Craft.java:16]"),
        (JAVA, "model.Craft by", "int by", HIT, "Craft.hit(Craft) is missing. You have Craft.hit(int)."),
        (JAVA, "public boolean", "boolean", HIT, "must be declared public"),
        (JAVA, "public boolean", "public int", HIT, "must return boolean, not int"),
        (JAVA, "throws Sunk", "throws Exception", HIT, "must be declared throws Sunk"),
        (JAVA, "throws Sunk", "throws Sunk, Exception", HIT, "must be declared throws Sunk"),
        (JAVA, "sizes)", "sizes) throws Sunk", CREATE, "must not declare a checked exception"),
        (JAVA, "int...", "int[]", CREATE, "You have Craft.create(int[])"),
        (JAVA, "static Craft", "Craft", CREATE, "must be declared static"),
        (JAVA, "Set<Craft>", "Set<String>", CELLS, "not Set<String>"),
        (JAVA, "public Ship copy() { return this; }", "", COPY, "must not be abstract"),
        (JAVA, "static final", "final", SYMBOL, "must belong to the class"),
        (JAVA, "static final", "static", SYMBOL, "must be declared final"),
        (JAVA, "final char", "final int", SYMBOL, "must have the type char"),
        (JAVA, "private String", "String", PRIVATE, "must be private: name."),
        (JAVA, "/** Text. */", "/* Text. */", DOCUMENTED, "no Javadoc comment: toString."),
        (JAVA, "/** A craft. */", "/** */", DOCUMENTED, "no Javadoc comment: Craft."),
        (JAVA, "/** Unnamed. */", "", DOCUMENTED, "no Javadoc comment: Craft(…)."),
        (JAVA, "abstract class", "class", ABSTRACT, "must be abstract"),
        (JAVA, "class Ship", "abstract class Ship", CONCRETE, "must not be abstract"),
        (JAVA, " extends Craft", "", EXTENDS, "must inherit from Craft"),
        (JAVA, "java.io.IOException", "IllegalStateException", CHECKED, "must inherit from Exception"),
        (JAVA, "LEFT, RIGHT", "RIGHT, LEFT", ENUM, "in this order"),
        (JAVA, "protected Craft(S", "public Craft(S", BUILT, "must be declared protected"),
        (PYTHON, "def hit(self, by)", "def hit(self)", HIT, "cannot be called as Craft.hit(Craft)"),
        (PYTHON, "def hit(", "def _hit(", HIT, "remove the leading underscore"),
        (PYTHON, "*sizes", "x, y", CREATE, "cannot be called as"),
        (PYTHON, "def __str__(self)", "def get_cells(self, x)", CELLS, "Craft.get_cells(x) cannot be called"),
        (PYTHON, "def copy(self): ...", "pass", CONCRETE, "Ship must implement copy."),
        (PYTHON, "HIT_SYMBOL", "HIT_SIMBOL", SYMBOL, "The closest is HIT_SIMBOL."),
        (PYTHON, "self._name, ", "self.name, ", PRIVATE, "start with an underscore: name."),
        (PYTHON, '"""Shoots."""', "pass", DOCUMENTED, "no docstring: hit. [model/craft.py:11]"),
        (PYTHON, "Ship(Base)", "Ship", EXTENDS, "must inherit from Craft"),
        (PYTHON, "(enum.Enum)", "", ENUM, "must be an enum"),
        (PYTHON, "LEFT, RIGHT", "LEFT, UP", ENUM, "lacks RIGHT"),
        (PYTHON, 'name=""', "name, size", BUILT, "cannot be called as Craft(String)"),
        (PYTHON, "__str__", "text", TEXT, "Ship has no __str__."),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_each_fault_is_named(ask, files, old, new, line, message):
    fault = ask({name: text.replace(old, new) for name, text in files.items()}, line)
    assert fault.startswith("failed: ")
    assert message in fault


@pytest.mark.parametrize("files", [JAVA, PYTHON], ids=["java", "python"])
def test_a_missing_class_names_the_near_miss(ask, files):
    assert "The closest is Craft." in ask(files, 'find("Kraft")')
    assert "You have model.Craft, in another package." in ask(files, 'find("game.Craft")')


@pytest.mark.parametrize("arguments", ['visibility="pubic"', '"Craft"', 'throws="Sunk"'])
def test_the_authors_mistake_is_not_the_students(ask, arguments):
    with pytest.raises(CourseError, match="In a structure check"):
        ask(PYTHON, f'find("Craft").require_method("absent", {arguments})')


def test_a_namesake_from_an_earlier_exercise_or_a_backup_is_passed_over(ask):
    earlier = {"Craft.java": "package first; class Craft { }"}
    backup = {
        f"backup/{name}.java": f"package model; class {name} {{ }}" for name in ("Craft", "Side", "Sunk")
    }
    work = {f"src/model/{path.rpartition('/')[2]}": text for path, text in JAVA.items()}
    assert ask(earlier | backup | work, "find('Craft').file") == "src/model/Craft.java"
