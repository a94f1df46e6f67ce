from fairmark.kinds.check50 import KIND
from fairmark.kinds.check50.selection import Selection
from fairmark.model.assignment import Assignment, Settings
from harness import make_course, write_files

SUITES = {
    "graders/less/__init__.py": """
        import check50
        SHOWN, SIZE = 1, 2
        ANSWER = 42  # the answer

        def is_right(out):
            return out == ANSWER

        @check50.check()
        def builds():
            check50.include("cases", "driver.c")

        @check50.check(dependency=builds, timeout=SIZE)
        def small(): pass

        @check50.check(small)
        def large():
            check50.include("large.txt")
            is_right(1)
    """,
    "graders/more/__init__.py": 'less = __import__("check50").import_checks("../less")\nfrom less import *\n',
    **{f"graders/more/{name}": "data" for name in ("cases/1.txt", "driver.c", "large.txt", "notes.md")},
}


def test_a_pack_brings_the_imported_suite_without_what_only_hidden_checks_use(tmp_path):
    assignment = Assignment("more", make_course(tmp_path, SUITES), "More")
    assert KIND.is_used(assignment)
    files = KIND.for_pack(assignment, ["check50::builds", "check50::small"])
    assert set(files) == {"__init__.py", "imported-checks/less/__init__.py", "cases/1.txt", "driver.c"}
    less = files["imported-checks/less/__init__.py"].decode()
    assert "SIZE = " in less
    assert not any(word in less for word in ("42", "answer", "is_right", "large"))
    assert b"42" in KIND.for_pack(assignment, None)["imported-checks/less/__init__.py"]


def test_hiding_a_check_in_the_settings_hides_its_dependants(tmp_path):
    hiding = {"check50::builds": Settings(points=0), "check50::small": Settings(hidden=True)}
    assignment = Assignment("more", make_course(tmp_path, SUITES), "More", overrides=hiding)
    assert [KIND.settings(assignment, f"check50::{n}").hidden for n in ("builds", "large")] == [None, True]


def test_the_last_rule_that_fits_a_file_decides(tmp_path):
    settings = """
        submit50:
          files: &shared
            - !exclude "*"
            - !include "*.c"
            - !require sort1
            - !include static
            - !exclude speller.c
        check50:
          files: *shared
    """
    kept = {"a.c": b"", "lib/b.c": b"", "sort1": b"\x7fELF", "static/x/y.css": b"", "lib/speller.c": b""}
    others = {"speller.c": b"", "a": b"\x7fELF", "out.txt": b""}
    assert Selection(write_files(tmp_path, {".cs50.yml": settings})).of(kept | others) == kept
    assert Selection(tmp_path / "none").of(others).keys() == {"speller.c", "out.txt"}


def test_an_autograder_installs_only_the_tools_that_the_suite_uses(tmp_path):
    suite = "import check50.c\ndef a(): check50.c.compile('a.c'); check50.c.valgrind('./a')"
    course = make_course(tmp_path, SUITES | {"graders/lab/__init__.py": suite})
    assert KIND.system_packages(Assignment("lab", course, "Lab")) == ["clang", "valgrind"]
    assert KIND.system_packages(Assignment("more", course, "More")) == []
