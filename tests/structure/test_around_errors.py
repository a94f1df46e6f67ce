"""Syntax that the grammar lacks, and syntax errors, cost only what needs the part that cannot be read."""

import pytest

ALL_IS_WELL = """(
    find("Tank").require_private_fields(),
    find("Tank").require_documented(),
    find("Tank").require_method("fill", ["Object"], returns="int"),
    find("Tank").methods[0].line,
)"""


def tank(top="", comment="/** Text. */", first="", body="return 0;", field=""):
    return f"""{top} {comment}
        public class Tank {{ private int level; {field} {comment}
            public Tank(int level) {{ {first} super(); }} {comment}
            public int fill(Object o) {{ {body} }}
        }}"""


@pytest.mark.parametrize(
    "source",
    [
        tank(body="return o instanceof Outer.Pair(int a, Outer.Pair(var b, _)) ? a : 0;"),
        tank(body="return switch (o) { case final Long n -> 1; case String _, Byte _ -> 2; default -> 0; };"),
        tank(top="import module java.base; import java.util.List;"),
        tank(first="if (level < 0) throw new IllegalStateException();"),
        tank(comment="/// Text."),
        tank(field="private Runnable r = () -> { if (r instanceof A.B(int _)) { } };"),
        tank(field="private Object kind = Tank.class, more = new int[] {1};", body="return 1 +;"),
        tank(body='String s = "}\\"" + \'}\' + """ } " """; /* } */ class Local { } return 0'),
        tank(top='@SuppressWarnings({"a", "b"})', comment="/** class X { */").replace("@S", "/** T. */ @S"),
    ],
)
def test_new_java_and_errors_in_bodies_cost_nothing(ask, source):
    assert ask({"Tank.java": source}, ALL_IS_WELL) == (None, None, None, 4)


def test_new_java_is_still_judged(ask):
    source = tank(top="import module java.base;", comment="///", field="int spilt;")
    assert "must be private: spilt" in ask({"Tank.java": source}, 'find("Tank").require_private_fields()')
    assert "no Javadoc" in ask({"Tank.java": source}, 'find("Tank").require_documented()')


def test_a_compact_source_file_is_a_class_named_after_it(ask):
    source = """import module java.base;
        private int level;
        record Drop(int size) { }
        /// Fills it.
        ///
        int fill(Object o) { return 0; }
        /** Starts. */ void main() { IO.println(1); }"""
    assert ask({"Tank.java": source}, ALL_IS_WELL) == (None, None, None, 6)
    assert ask({"Tank.java": source}, 'find("Drop").kind, programs()') == ("record", ("Tank",))


def test_what_compiles_and_cannot_be_read_waits_for_a_person(ask):
    files = {"Tank.java": tank(field="private boolean b = this instanceof A.B(int n);")}
    assert ask(files, 'find("Tank")', compiles=True).startswith("pending: Tank.java compiles")
    assert ask(files, 'find("Tank")').startswith("blocked: Tank.java has a syntax error near line 2")


PYTHON = '''\
class Tank:
    """Holds water."""
    def __init__(self, level):
        self._level = level

    def fill(self,
             litres):
        """Adds some."""
        if litres > 0:
            self._level += litres

    def drain(self):
        """Empties it."""
        self._level = 0

if __name__ == "__main__":
    print(Tank(1))
'''
QUESTIONS = {
    "fields": "require_private_fields()",
    "constructor": 'require_constructor(["int"])',
    "fill": 'require_method("fill", ["int"])',
    "drain": 'require_method("drain", [])',
    "comments": "require_documented()",
}


@pytest.mark.parametrize(
    ("right", "wrong", "blocked"),
    [
        ("litres > 0:", "litres > 0", ""),
        ("+= litres", "+= (litres", ""),
        ("            self._level +=", "        self._level +=", ""),
        ("        self._level = 0", "      self._level = 0", ""),
        ("drain(self):", "drain(self)", "drain"),
        ("self._level = level", "self._level = 'level", "fields"),
        ("        self._level = level\n", "", "fields"),
        ("(self, level):", "(self level):", "fields constructor"),
        ("print(Tank(1))", "print Tank(1)", ""),
        ("class Tank:", "class Tank", " ".join(QUESTIONS)),
    ],
)
def test_a_python_syntax_error_blocks_only_what_needs_its_function(ask, right, wrong, blocked):
    files = {"tank.py": PYTHON.replace(right, wrong)}
    answers = {name: ask(files, f'find("Tank").{question}') for name, question in QUESTIONS.items()}
    assert {name for name, answer in answers.items() if answer} == set(blocked.split())
    assert all("syntax error" in answer for answer in answers.values() if answer)


def test_a_damaged_function_is_still_judged_by_its_header(ask):
    files = {"tank.py": PYTHON.replace("litres > 0:", "litres > 0").replace('"""Adds some."""', "")}
    assert "cannot be called as" in ask(files, 'find("Tank").require_method("fill", [])')
    assert "no docstring: fill" in ask(files, 'find("Tank").require_documented()')


def test_programs_are_the_files_that_start_something(ask):
    files = {"tank.py": PYTHON, "loop.py": "while input(): pass", "parts.py": "print('debug')\nN = 1"}
    assert ask(files, "programs()") == ("loop.py", "tank.py")
