"""The manual's example, graded by the real engine."""

import re
import shutil

import pytest

from harness import checks, grade_files, lost, make_course
from java.support import needs_jdk
from manual_pages import manual

PYTHON = """
    from abc import ABC
    class Shape(ABC): ...
    class Circle(Shape):
        def __init__(self, radius): self._radius = radius
        def get_area(self): return 3 * self._radius ** 2
"""
JAVA = """
    abstract class Shape { }
    public class Circle extends Shape {
        private double radius;
        public Circle(double radius) { this.radius = radius; }
        public double getArea() { return 3 * radius * radius; }
    }
"""


@pytest.mark.parametrize(
    ("file", "source", "privacy"), [("shapes.py", PYTHON, "self._"), ("Circle.java", JAVA, "private ")]
)
def test_the_manuals_example(tmp_path, file, source, privacy):
    if file.endswith(".java") and not shutil.which("javac"):
        pytest.skip("needs a JDK")
    example = re.search(r"```python\n(.*?)```", manual("checks.md#structure-checks"), re.DOTALL)[1]
    course = make_course(
        tmp_path,
        {
            "graders/shapes/assignment.toml": 'title = "Shapes"\nlanguages = ["python", "java"]',
            "graders/shapes/test_shapes.py": example,
            "reference/shapes/shapes.py": PYTHON,
        },
    )
    students = {
        "right": {file: source, "broken" + file[file.index(".") :]: "class Broken {{ :"},
        "exposed": {file: source.replace(privacy, privacy.replace("_", "").replace("private", "public"))},
        "blank": {file: ""},
    }
    graded = grade_files(course, "shapes", students, tmp_path)
    assert graded["right"]["score"] == 3
    assert lost(graded["exposed"]) == {"test_shapes.py::test_encapsulation"}
    assert "radius" in checks(graded["exposed"])["test_shapes.py::test_encapsulation"]["message"]
    assert not graded["blank"]["score"]


@needs_jdk
def test_the_compiler_says_what_is_a_syntax_error(tmp_path):
    course = make_course(
        tmp_path,
        {
            "graders/a/assignment.toml": 'title = "A"',
            "graders/a/test_a.py": "from fairmark import structure\ndef test_a(): structure.find('A')",
            "reference/a/A.java": "class A { }",
        },
    )
    students = {
        "escaped": {"work/src/A.java": r"class A { int x\u003b }"},
        "wrong": {"work/src/A.java": "class A { int x }"},
    }
    graded = grade_files(course, "a", students, tmp_path)
    assert [record["checks"][0]["status"] for record in graded.values()] == ["pending", "blocked"]
