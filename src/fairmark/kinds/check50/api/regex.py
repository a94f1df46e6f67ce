"""`check50.regex`."""

import re


def decimal(number: object) -> str:
    """Matches this number, and no part of a longer or a negative one."""
    text = str(number)
    return ("" if text.startswith("-") else r"(?<![\d\-])") + re.escape(text) + r"(?!\.?\d)"
