"""The pages as a reader meets them, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from fairmark.model.text import say
from reports.made_up import (
    CANARY,
    CLASS,
    DIALOGUE,
    EXPLAINED,
    HEADER,
    SOURCE,
    TROUBLED,
    check,
    saying,
    submission,
    write_class,
    wrong_output,
)

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = '</pre></title></script><img src=x id=planted onerror="document.title=1">"\'&lt;' + "w" * 150
LOCALES = ("en", "es", "ca")
DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 360, "height": 700}

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    write_class(folder / "small")
    failed = check("a", "failed", MARKUP, title=MARKUP, hint=MARKUP, group=MARKUP, evidence=saying(MARKUP))
    said = (say("{text}", text=MARKUP),)
    fields = {"name": MARKUP, "comment": MARKUP, "notes": said, "sources": {MARKUP: MARKUP, "a.py": MARKUP}}
    header = replace(HEADER, title=MARKUP, warnings=(MARKUP,))
    write_class(
        folder / "markup", [submission(id, failed, **fields) for id in ("a", "50% #1", MARKUP)], header
    )
    unexpected = replace(DIALOGUE, evidence=replace(DIALOGUE.evidence, differences=()))
    write_class(folder / "moves", [submission("s", unexpected)])
    results = (submission(f"s{n}", check("a") if n % 50 else wrong_output("a", "1", "2")) for n in range(130))
    write_class(folder / "large", results)
    for locale in LOCALES:
        write_class(folder / locale, [TROUBLED, EXPLAINED], replace(HEADER, locale=locale))
    return folder


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
        yield page, problems


@pytest.fixture
def visit(tab, out):
    """Opens a page, and fails the test if it raises an error or loads anything."""
    page, problems = tab

    def visit(path, size=DESKTOP, scheme="light"):
        page.set_viewport_size(size)
        page.emulate_media(media="screen", color_scheme=scheme)
        page.goto((out / path).as_uri())
        return page

    problems.clear()
    yield visit
    assert problems == []


def listed(page):
    return page.locator("tbody tr:visible td:first-child a").all_inner_texts()


def test_a_student_sees_the_score_and_the_first_wrong_step_without_scrolling(visit):
    page = visit("small/students/student-b.html")
    assert page.locator(".score").inner_text().startswith("0.5 / 6")
    assert page.locator(".finding[open] h3").all_inner_texts() == ["Moves the rook"]
    assert page.locator(".step[open] kbd").all_inner_texts() == ["b1 d1"]
    expected, actual = (pane.bounding_box() for pane in page.locator(".step[open] .pane").all())
    assert expected["y"] == actual["y"] < DESKTOP["height"]
    assert expected["x"] + expected["width"] <= actual["x"]


def test_boards_keep_their_columns_and_colours(visit):
    page = visit("small/students/student-b.html")
    widths = page.locator(".step[open] .actual > div").evaluate_all(
        """rows => rows.map(row => {
            const range = new Range();
            range.selectNodeContents(row);
            return Math.round(range.getBoundingClientRect().width);
        })"""
    )
    assert len(widths) == 9 and max(widths) - min(widths) <= 1
    colours = page.locator(".step[open] .actual i").evaluate_all(
        "all => all.map(i => getComputedStyle(i).color)"
    )
    assert len(set(colours)) == 2


def test_a_step_with_no_expected_board_shows_the_one_before_it(visit):
    page = visit("moves/students/s.html")
    assert page.locator(".step[open] .pane > b").all_inner_texts() == ["Before this step", "After it"]
    assert page.locator(".step[open] .differs").all_inner_texts() == [
        "1 - ♜ - - - - - -",
        "1 - - - - ♜ - - -",
    ]


def test_the_heat_map_names_its_groups(visit):
    band = visit("small/index.html").locator(".bands > span").first
    strip = band.page.locator(".heat svg").first.bounding_box()
    assert band.inner_text() == "The board"
    assert band.bounding_box()["x"] == strip["x"]
    assert band.bounding_box()["width"] == pytest.approx(strip["width"] * 4 / 6, abs=1)


def test_the_table_sorts_and_searches(visit):
    page = visit("small/index.html")
    page.get_by_role("button", name="Score", exact=True).press("Enter")
    assert listed(page) == ["student-b", "Student Ç", "student-a", "student-d"]
    page.keyboard.press("Enter")
    assert listed(page) == ["student-a", "Student Ç", "student-b", "student-d"]
    page.get_by_role("searchbox").fill("STUDENT C")
    assert listed(page) == ["Student Ç"]


def test_the_histogram_and_the_common_failures_filter_the_table(visit):
    page = visit("small/index.html")
    page.get_by_role("button", name="Score 90–100%: 1").click()
    assert listed(page) == ["student-a"]
    page.locator(".shared > summary").click()
    page.get_by_role("button", name="Show all 2").click()
    assert sorted(listed(page)) == ["Student Ç", "student-b"]
    page.keyboard.press("Enter")
    assert len(listed(page)) == 4


def test_the_keyboard_leads_from_the_heat_map_to_a_hidden_check(visit):
    page = visit("small/index.html")
    page.locator('.heat svg[tabindex="0"]').focus()
    for key in ("ArrowDown", "ArrowDown", "End", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.locator("#tip").inner_text() == "Failed: Far cells"
    page.keyboard.press("Enter")
    page.wait_for_url("**/details/student-b.html#*")
    assert CANARY in page.locator(":target[open]").inner_text()


def test_a_traceback_leads_to_its_line_of_the_highlighted_source(visit):
    page = visit("small/details/student-b.html")
    page.locator(".finding > summary", has_text="Reads a cell").click()
    page.get_by_role("link", name="board.py:7").click()
    assert page.locator(":target").inner_text().strip() == "return self.rows[y][x]"
    assert page.locator(":target .keyword").inner_text() == "return"
    assert page.locator(".listing > div").all_text_contents() == SOURCE.splitlines()


def test_a_large_class_is_paged_but_sorted_searched_and_printed_whole(visit):
    page = visit("large/index.html")
    assert listed(page) == [f"s{n}" for n in range(100)]
    page.get_by_role("button", name="Next").click()
    assert listed(page) == [f"s{n}" for n in range(100, 130)]
    page.get_by_role("button", name="Score", exact=True).click()
    assert listed(page)[:3] == ["s0", "s50", "s100"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(listed(page)) == 130
    page.get_by_role("searchbox").fill("s129")
    assert listed(page) == ["s129"]


@pytest.mark.parametrize("path", ["index.html", "students/a.html", "details/a.html"])
def test_markup_stays_text_and_fits_a_phone(visit, path):
    page = visit(f"markup/{path}", PHONE)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.locator("img, #planted").count() == 0
    assert page.locator("h1").inner_text() == MARKUP
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize(("student", "width"), [("student-b", 360), ("explained", 390)])
def test_on_a_phone_titles_have_room_and_no_button_covers_text(visit, locale, student, width):
    page = visit(f"{locale}/students/{student}.html", PHONE | {"width": width})
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    widths = page.locator(".grow").evaluate_all("all => all.map(title => title.offsetWidth)")
    assert len(widths) > 5 and min(widths) >= 150
    button, text = page.locator(".copy").bounding_box(), page.locator(".paste").bounding_box()
    assert button["y"] + button["height"] <= text["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_every_link_of_the_class_page_opens_whatever_the_id(visit):
    links = visit("markup/index.html").locator("tbody a").evaluate_all("all => all.map(a => a.href)")
    page = visit("markup/index.html")
    assert len(set(links)) == 6
    assert all(page.goto(link).ok for link in links)


def test_dark_on_a_dark_screen_but_light_and_unfolded_on_paper(visit):
    page = visit(f"small/students/{CLASS[1].id}.html", scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(background) == "rgb(17, 20, 26)"
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    assert page.locator(".finding:not([open])").count() == 0
