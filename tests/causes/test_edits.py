"""The edits that are offered, and their form as whole lines. Nothing here runs a student's code."""

import ast
import random
from textwrap import dedent

import pytest

from fairmark.causes import donors, replacements
from fairmark.languages.editing.donation import grafts
from fairmark.languages.editing.misprints import misprint, misprint_edits
from fairmark.languages.editing.operators import operator_edits
from fairmark.languages.java.mending import CAPABILITY as JAVA
from fairmark.languages.java.tracing import CAPABILITY as JAVA_TRACING
from fairmark.languages.python.mending import CAPABILITY as PYTHON
from fairmark.languages.python.replaying import CAPABILITY as REPLAYING
from harness import ROOT


def results(mending, text, edits_of=operator_edits):
    source = mending.read(text.encode())
    return {edit.applied(source.data).decode() for scope in source.scopes for edit in edits_of(source, scope)}


@pytest.mark.parametrize(
    "wrong, right",
    [
        ("xs = xs.append(n)", "xs.append(n)"),
        ("xs += n", "xs += [n]"),
        ("sorted(xs)", "xs = sorted(xs)"),
        ("return true", "return True"),
        ("return xs(n)", "return xs[n]"),
        ("return pow(n, xs)", "return pow(xs, n)"),
        ("return n == 1 or 2", "return n in (1, 2)"),
        ("return range(n)", "return range(n + 1)"),
        ("ys = xs", "ys = xs.copy()"),
        ("return 'é' * n < xs", "return 'é' * n <= xs"),
        ("for x in xs:\n        n += x\n        return n", "for x in xs:\n        n += x\n    return n"),
        ("for x in xs:\n        n += x\n    print(n)", "for x in xs:\n        n += x\n        print(n)"),
        ("for x in xs:\n        xs.remove(x)", "for x in list(xs):\n        xs.remove(x)"),
    ],
)
def test_python_slips(wrong, right):
    assert f"def f(xs, n):\n    {right}\n" in results(PYTHON, f"def f(xs, n):\n    {wrong}\n")


def test_a_script_without_functions_is_edited_too():
    assert "a, b = 1, 2\nprint(a)\n" in results(PYTHON, "a, b = 1, 2\nprint(b)\n")


@pytest.mark.parametrize(
    "wrong, right",
    [
        ("size = size;", "this.size = size;"),
        ("name.trim();", "name = name.trim();"),
        ("return size / 2;", "return (double) size / 2;"),
        ("if (size > 0); size++;", "if (size > 0) size++;"),
        ("return cells;", "return cells.clone();"),
    ],
)
def test_java_slips(wrong, right):
    template = "class A { int size; int[] cells; Object f(int size, String name) { %s } }"
    assert template % right in results(JAVA, template % wrong)


@pytest.mark.parametrize(
    "wrong, line, right",
    [
        ("if x > 1  # big\n    y = 2\n", 1, "if x > 1:  # big\n    y = 2\n"),
        ("if x = 1:\n    y = 2\n", 1, "if x == 1:\n    y = 2\n"),
        ("y = f(1\nz = 2\n", 2, "y = f(1)\nz = 2\n"),
        ("if x:\n    y = 1\n     z = 2\n", 3, "if x:\n    y = 1\n    z = 2\n"),
    ],
)
def test_the_likeliest_edit_mends_a_syntax_error(wrong, line, right):
    likeliest = max(PYTHON.read(wrong.encode()).syntax_edits(line), key=lambda edit: edit.likelihood)
    assert likeliest.applied(wrong.encode()).decode() == right


def test_a_misprint_is_mended_but_no_answer_is_written_in():
    found = misprint("Hello\nTotl: 7", "Hello\nTotal: 7")
    edited = results(PYTHON, 'print(f"Totl: {n}", "x")', lambda *place: misprint_edits(*place, [found]))
    assert edited == {'print(f"Total: {n}", "x")'}
    assert misprint("no", "the whole expected answer") is None


def test_donated_statements_are_renamed_and_special_cases_and_loops_are_not_given():
    right = dedent("""\
        def total(prices):
            if prices == [42]:
                return 42
            paid = 0
            for price in prices:
                paid += abs(price)
            return paid
        """)
    offered = donors.from_classmates([{"a.py": right}], [], PYTHON)
    own = "def total(xs):\n    s = 0\n    for x in xs:\n        s = x\n    return s\n"
    edited = results(PYTHON, own, lambda *place: grafts(*place, offered))
    assert own.replace("s = x", "s += abs(x)") in edited
    assert not [text for text in edited if "42" in text or "price" in text or text.count("for ") > 1]


def test_further_calls_keep_a_sorted_list_sorted_and_a_number_within_its_range():
    calls = [("find", "(3, [1, 4, 6, 9])"), ("find", "(8, [2, 5])")]
    further = [ast.literal_eval(given) for _, given in REPLAYING.variations(calls, 20)]
    assert len(further) == 20
    assert all(1 <= wanted <= 9 and items and items == sorted(items) for wanted, items in further)


def test_two_rounds_of_replacements_number_the_lines_as_they_were_handed_in():
    chance, joined = random.Random(1), 0

    def changed(text, word):
        lines, at = text.split("\n"), chance.randrange(9)
        lines[at : at + chance.randrange(3)] = [f"{word}{n}" for n in range(chance.randrange(3))]
        return "\n".join(lines)

    for _ in range(300):
        original = "".join(f"line{n}\n" for n in range(14))
        once = changed(original, "first")
        twice = changed(once, "second")
        first = replacements.differences("f", original.encode(), once.encode())
        later = replacements.differences("f", once.encode(), twice.encode())
        if all(second := [replacements.before_earlier(one, first) for one in later]):
            joined += 1
            assert replacements.applied(original, first + second) == twice
    assert joined > 150


def test_traced_java_still_parses_and_keeps_its_lines():
    for path in sorted((ROOT / "submissions/battleship-p3/student-20-java-independent").rglob("*.java")):
        traced = JAVA_TRACING.traced(path.read_bytes(), 0, 100, reports=True)
        assert not JAVA.read(traced).root.has_error, path
        pairs = zip(path.read_bytes().split(b"\n"), traced.split(b"\n"), strict=False)
        assert all(b"return" in new for old, new in pairs if b"return" in old)


def test_code_too_deep_to_read_in_good_time_is_left_alone():
    deep = "x = (\n" + "1 +\n" * 30_000 + "1)\n"
    assert not PYTHON.read(deep.encode()).is_tractable and donors.offered_by([deep], PYTHON) == []


def test_a_forgotten_assignment_is_given_back_under_the_name_that_is_read():
    right = "def area(r):\n    twice = 2 * r\n    half = r / 2\n    return twice * half\n"
    offered = donors.offered_by([right], PYTHON)
    own = right.replace("    half = r / 2\n", "")
    assert right in results(PYTHON, own, lambda *place: grafts(*place, offered))
