"""The desk as a marker meets it, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from desk.sitting import REPORT, STYLE, Tab, served

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, out):
    """Fails the test if a script raises or opens an alert, or anything is asked of another server."""
    with served(out) as (_, address), browser.new_context() as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(address) or problems.append(request.url))
        page.goto(address)
        page.wait_for_selector(".code")
        yield page
        assert problems == []


def press(page, *keys):
    """As fast as a keyboard can, and then waits for the desk to catch up."""
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def fill_in(page, first, second):
    page.keyboard.type(first)
    page.keyboard.press("Tab")
    page.keyboard.type(second)


def test_a_whole_class_is_marked_by_keyboard(page, out):
    press(page, "1", "2", "j", "1", "c")
    fill_in(page, "2", "A fine name\n")
    expect(page.locator("[data-n='2'] + .note")).to_contain_text("A fine name")
    press(page, "n", "0", "2", "c")
    fill_in(page, "1", "fine")
    page.wait_for_selector(".earlier button")
    press(page, "ArrowDown", "Enter", "n", "p")
    page.keyboard.type("9\n")
    expect(page.locator(".refusal")).to_have_text("9 is not between 0 and 4.")
    press(page, "Control+a")
    fill_in(page, "1,5", "Too short\n")
    press(page, "f", "n", "f", "d")
    press(page, "Enter")
    expect(page.locator("#progress")).to_contain_text("4 of 4 marked")
    expect(page.locator("#status")).to_have_text("Saved")

    tab = Tab(out)
    marks = {id: [tab.open(id).criterion(c)["points"] for c in (STYLE, REPORT)] for id in tab.handles}
    assert marks == {
        "aadams": [2.5, 3],
        "bbrown": [4, 1],
        "cchen": [1.5, 4],
        "ddiaz": [4, 4],
        "eevans": [None] * 2,
    }
    assert tab.get("comments").json == [["A fine name", 2]]
    press(page, "u", "u", "u")
    expect(page.locator("#panel h2")).to_have_text("Cy Chen")
    expect(page.locator("#progress")).to_contain_text("2 of 4 marked, 1 in doubt")

    tab.open("cchen").do("points", check=STYLE, points="3")
    press(page, "h")
    assert "Chen" not in page.inner_text("body") and "Student" in page.inner_text("#panel h2")
    expect(page.locator(".criterion .points").first).to_have_text("3 / 4")


def test_reports_and_pictures_are_shown_and_no_students_script_runs(page):
    assert "<script>" in page.inner_text(".code")
    for name in ("report.pdf", "plot.svg", "shot.png"):
        page.get_by_role("tab", name=name).click()
        expect(page.locator("#viewer img").first).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("tab", name="page.html").click()
    expect(page.locator(".code")).to_contain_text("<h1>Mine</h1><script>")
    press(page, "r")
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("Ann Adams")
    page.frame_locator("iframe").locator("h1").click()
    expect(page.locator("#viewer")).to_be_focused()
    assert page.title() == "Doubling · fairmark"
    colours = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2
