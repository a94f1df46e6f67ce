"""A failed test, as it is told to a student who has not read it."""

import pytest

from fairmark.languages.java.calls import JavaCalls
from harness import checks, grade_files, make_course

COURSE = {
    "reference/talk/talk.py": """
        def hello(name):
            return "Hello, " + name

        def find(key):
            raise KeyError(key)

        def tidy(items):
            items.sort()
    """,
    "graders/talk/assignment.toml": 'title = "Talk"\n',
    "graders/talk/test_talk.py": """
        import unittest
        import pytest
        from talk import find, hello, tidy

        def refuses(errors):
            with pytest.raises(errors):
                find("x")

        def test_used(): assert hello("Ana").strip() == "Hello, Ana"
        def test_compared(): assert hello("Ana") == "Hello, Ana"
        def test_through_a_helper(): refuses((KeyError, IndexError))

        def test_changed_in_place():
            items = [2, 1]
            tidy(items)
            assert items == [1, 2]

        def test_before_the_block():
            hello("Ana"), tidy([])
            with pytest.raises(KeyError):
                find("x")

        class TestOld(unittest.TestCase):
            def test_unittest(self): self.assertRaises(KeyError, find, "x")
    """,
}
WRONG = """
    def hello(name):
        print("Hello, " + name)

    def find(key):
        raise ValueError(key)

    def tidy(items):
        print(items[0])
"""


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retelling")
    record = grade_files(make_course(folder, COURSE), "talk", {"s": {"talk.py": WRONG}}, folder)["s"]
    return {id.rpartition("::test_")[2]: check["message"] for id, check in checks(record).items()}


def test_printing_is_named_only_where_the_test_wanted_the_answer(said):
    assert {name for name, text in said.items() if "printed something" in text} == {"used", "compared"}
    assert "NoneType" not in said["used"]


def test_the_exception_that_was_due_is_named(said):
    assert (
        "should have raised KeyError / IndexError, but it raised ValueError: x." in said["through_a_helper"]
    )
    assert "should have raised KeyError, but it raised ValueError" in said["unittest"]
    assert said["before_the_block"].startswith("Your code raised IndexError")


@pytest.mark.parametrize(
    ("paths", "sources"),
    [
        (["src/game/Main.java", "test/MainTest.java"], "-sourcepath src src/game/Main.java"),
        (["Main.java", "Board.java", "notes.txt"], "Board.java Main.java"),
    ],
)
def test_javas_command_compiles_first(paths, sources):
    command = JavaCalls().command("java", "game.Main", ["a b"], paths)
    assert command == f"javac -d out {sources}\njava -cp out game.Main 'a b'"
