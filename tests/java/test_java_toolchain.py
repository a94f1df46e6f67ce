"""The JDK, our cached build, and the compiler in its sandbox."""

import os
import shutil

import pytest

from fairmark.languages.java import compiler, jdk
from fairmark.languages.java.compiled import Compiled
from fairmark.languages.java.sources import Source
from fairmark.languages.java.tools import Tools
from fairmark.model.errors import MachineError
from fairmark.sandbox.backends import Backend, choose
from java.support import needs_jdk

pytestmark = needs_jdk

SUMS = "public class Sums { static int add(int a, int b) { return a + b; } }"


@pytest.fixture(scope="module")
def compile_beside_sums():
    warm = compiler.Compiler(Tools.prepare(jdk.find(), (), ()), Backend(choose()[0]))

    def compile_files(**texts):
        sources = [
            Source.read(f"{name}.java", text.encode()) for name, text in (texts | {"Sums": SUMS}).items()
        ]
        return warm.compile(sources, (), Compiled())

    yield compile_files
    warm.close()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("static int[] cells = {" + "1, 2, " * 8000 + "};", "code too large"),
        ('String text = "' + "x" * 70_000 + '";', "constant string too long"),
        ("int n = " + "(" * 200_000 + "1" + ")" * 200_000 + ";", "StackOverflowError"),
    ],
    ids=["table", "text", "nesting"],
)
def test_a_file_that_is_too_much_for_javac_is_lost_alone(compile_beside_sums, body, words):
    compiled = compile_beside_sums(Data=f"class Data {{ {body} }}")
    (problem,) = compiled.problems.values()
    assert (list(compiled.classes), problem.path) == (["Sums"], "Data.java")
    assert words in problem.message


def test_past_the_limit_on_sources_the_largest_is_left_out(compile_beside_sums, monkeypatch):
    monkeypatch.setattr(compiler, "MOST_SOURCE_MB", 0.001)
    compiled = compile_beside_sums(Data="class Data {}" + " " * 2000)
    assert (list(compiled.classes), list(compiled.lost)) == (["Sums"], ["Data"])


def test_a_java_home_without_a_jdk_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(MachineError, match=r"JAVA_HOME is .*, which holds no JDK"):
        jdk.find()


def test_a_damaged_build_is_made_again_and_named(tmp_path, monkeypatch):
    whole = Tools.prepare(jdk.find(), (), ())
    copy = shutil.copytree(whole.folder, tmp_path / "java" / whole.folder.name, ignore=others_than(whole))
    (archive,) = copy.glob("host-*.jsa")
    os.truncate(archive, 1000)
    monkeypatch.setenv("FAIRMARK_CACHE", str(tmp_path))
    Tools.prepare(jdk.find(), (), ())
    assert archive.stat().st_size > 1000
    assert "was damaged" in (tmp_path / "java.notice").read_text()


def others_than(tools):
    """The builds for other jars, which are large."""
    command = " ".join(tools.host_command(8, tools.folder, False))
    return lambda _, names: [n for n in names if n.startswith("host-") and n.partition(".")[0] not in command]
