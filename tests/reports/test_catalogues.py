from dataclasses import replace
from string import Formatter

import pytest

from fairmark.model.text import say
from fairmark.reports.pages import student_page
from fairmark.reports.wording import wording
from reports import sentences
from reports.made_up import HEADER, TROUBLED, check, submission

LOCALES = ("es", "ca")


def placeholders(template):
    return sorted((name, spec, how) for _, name, spec, how in Formatter().parse(template) if name is not None)


@pytest.mark.parametrize("locale", LOCALES)
def test_translations_keep_every_placeholder(locale):
    catalogue = sentences.catalogues()[locale]
    assert catalogue
    assert [
        key for key, text in catalogue.items() if not text or placeholders(key) != placeholders(text)
    ] == []


@pytest.mark.parametrize("locale", LOCALES)
def test_a_catalogue_holds_every_sentence_and_no_other(locale):
    used = sentences.all_sentences()
    assert {"Fix this first", "Expected", "{name} must be static."} <= used
    assert sentences.catalogues()[locale].keys() == used, "Run: python tests/reports/sentences.py"


def test_a_sentence_that_could_not_be_listed_is_refused(tmp_path):
    (source := tmp_path / "source.py").write_text('say(f"Hello, {name}")')
    with pytest.raises(ValueError, match=r"source\.py:1"):
        list(sentences.said_in(source))


@pytest.mark.parametrize(
    ("locale", "heading"), [("es", "Corrige esto primero"), ("ca", "Corregeix primer això")]
)
def test_a_page_speaks_the_assignments_language(locale, heading):
    page = student_page(replace(HEADER, locale=locale), TROUBLED).decode()
    assert f'<html lang="{locale}">' in page
    assert heading in page
    assert "<b>0,5</b> / 6" in page


def test_an_untranslated_sentence_stays_in_english():
    failed = check("adds", "failed", reason=(say("A {thing} nobody translated.", thing="{sentence}"),))
    page = student_page(replace(HEADER, locale="ca"), submission("s", failed)).decode()
    assert "A {sentence} nobody translated." in page


def test_an_unknown_locale_falls_back_to_english():
    assert wording("../xx")(say("Passed")) == "Passed"
