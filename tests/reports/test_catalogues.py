from dataclasses import replace
from string import Formatter

import pytest

from fairmark.reports.pages import student_page
from fairmark.reports.wording import VERDICTS, wording
from fairmark.text import say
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
def test_the_pages_own_phrases_are_translated(locale):
    own = {*sentences.page_phrases(), *(verdict.template for verdict in VERDICTS.values())}
    for module in ("markup", "comparison", "findings", "notices", "terminal", "terminal_evidence"):
        own.update(sentences.said_in(sentences.REPORTS / f"{module}.py"))
    assert {"Fix this first", "Expected"} <= own
    assert own - sentences.catalogues()[locale].keys() == set()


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
