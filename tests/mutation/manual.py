"""The manual's examples, so that the tests run them."""

import re

from harness import ROOT


def example(page, file):
    """The code block whose first line is a comment that ends with this file's name."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    [block] = re.findall(rf"```\w+\n(# \S*{re.escape(file)}\n.*?)```", text, re.DOTALL)
    return block
