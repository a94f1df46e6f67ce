"""A course's own words in its students' language."""

import ast
import re
import tomllib
from dataclasses import replace

import pytest

from fairmark.course.loading import load_assignment
from fairmark.course.translations import Translations, translated
from fairmark.model.errors import CourseError
from harness import ROOT, fairmark, make_course, read_files, write_files

GRADERS = sorted(path for path in (ROOT / "graders").iterdir() if (path / "assignment.toml").is_file())
NAMES_IN_CODE = {"Coordinate", "Ship", "Board", "PacMan", "Protagonista", "Enemigo", "Practica1"}
COURSE = {
    "reference/shop/shop.py": "def total(prices):\n    return sum(prices)\n",
    "graders/shop/assignment.toml": 'title = "A shop"\nlocale = "es"\n',
    "graders/shop/test_shop.py": '''
        import pytest
        from shop import total

        @pytest.mark.hint("Start from zero.")
        @pytest.mark.parametrize("price", [3])
        def test_total(price):
            """Adds the prices"""
            got = total([price])
            assert got == price, f"The total is {got}, and should be {price}."
    ''',
    "graders/shop/test_hidden.py": """
        import pytest
        from shop import total

        @pytest.mark.hidden
        def test_refund():
            assert total([-7]) == -7, "A refund of seven is lost."
    """,
    "graders/shop/translations/es.toml": """
        "A shop" = "Una tienda"
        "Adds the prices" = "Suma los precios"
        "Start from zero." = "Empieza en cero."
        "The total is {got}, and should be {wanted}." = "Debería ser {wanted}, y es {got}."
        "A refund of seven is lost." = "Se pierde un reembolso de siete."
    """,
}


def test_a_pack_speaks_one_language_and_holds_no_hidden_words(tmp_path):
    pack = tmp_path / "pack"
    made = fairmark(
        "pack", "shop", "--for", "student", "--course", make_course(tmp_path, COURSE), "--out", pack
    )
    assert made.returncode == 0, made.stderr
    assert not any("reembolso" in text for text in read_files(pack).values())
    work = write_files(tmp_path / "work", {"shop.py": "def total(prices):\n    return sum(prices, 1)\n"})
    said = fairmark("check", "shop", work, "--course", pack, "-k", "precios", "--no-explain").stdout
    for words in ("Una tienda", "Suma los precios [3]", "Empieza en cero.", "Debería ser 3, y es 4."):
        assert words in said


def test_a_placeholder_takes_any_text_and_translates_it_if_it_can():
    words = Translations({"The piece is {colour}.": "La pieza es {colour}.", "blue": "azul", "{a}.": "¿{a}?"})
    assert words.of("The piece is blue.") == "La pieza es azul."
    assert words.of("The piece is {colour}. Or.") == "La pieza es {colour}. Or."
    assert words.of("Nobody translated this") == "Nobody translated this"


@pytest.mark.parametrize(
    ("line", "complaint"), [('"Is {a}" = "Es {b}"', "has no {b}"), ('Is.it = "Es"', "has no translation")]
)
def test_a_wrong_translation_is_named(tmp_path, line, complaint):
    with pytest.raises(CourseError, match=rf"es\.toml.*{re.escape(complaint)}"):
        load_assignment(make_course(tmp_path, COURSE | {"graders/shop/translations/es.toml": line}), "shop")


def written_for_students(grader):
    """Titles, hints and the messages of assertions, with 0 for whatever a test fills in."""
    settings = tomllib.loads((grader / "assignment.toml").read_text("utf-8"))
    yield settings["title"]
    for kind in ("groups", "cases", "manual", "checks"):
        for table in settings.get(kind, {}).values():
            yield from (table[key] for key in ("title", "hint") if key in table)
    for node in (node for path in grader.glob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        match node:
            case ast.FunctionDef(name=name) if name.startswith("test") and ast.get_docstring(node):
                yield ast.get_docstring(node).partition("\n")[0]
            case ast.Call(ast.Attribute(attr="hint" | "pending" | "fail"), [text]) | ast.Assert(msg=text):
                if isinstance(text, ast.Constant | ast.JoinedStr):
                    pieces = text.values if isinstance(text, ast.JoinedStr) else [text]
                    yield "".join(one.value if isinstance(one, ast.Constant) else "0" for one in pieces)


@pytest.mark.parametrize("grader", GRADERS, ids=lambda path: path.name)
def test_the_bundled_graders_are_wholly_translated(grader):
    assignment = load_assignment(ROOT, grader.name)
    texts = set(written_for_students(grader)) - NAMES_IN_CODE
    assert len(texts) > 20
    for locale in ("es", "ca"):
        words = translated(replace(assignment, locale=locale)).extension(Translations)
        assert [text for text in texts if words.of(text) == text and text not in words.phrases] == []
