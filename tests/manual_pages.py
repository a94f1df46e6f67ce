"""The manual's text, for the tests that run its examples."""

import re

from harness import ROOT

_HEADING_OR_CODE = re.compile(r"^```.*?^```|^(#+) ([^\n]+)", re.M | re.S)


def headings(page):
    """A match for each heading, with its hashes and its title. A comment in a code block is none."""
    return [found for found in _HEADING_OR_CODE.finditer(page) if found[1]]


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading[2].lower()).replace(" ", "-")


def manual(link):
    """The page or the section that a link such as `rubrics.md#stages` leads to."""
    name, _, anchor = link.partition("#")
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    if not anchor:
        return page
    [first] = [heading for heading in headings(page) if anchor_of(heading) == anchor]
    later = [h.start() for h in headings(page) if h.start() > first.start() and len(h[1]) <= len(first[1])]
    return page[first.start() : min(later, default=len(page))]
