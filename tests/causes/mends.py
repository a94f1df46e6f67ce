"""Applies a cause's mend as results.json describes it, with none of the search's own code."""


def mended(text, *causes):
    lines = text.split("\n")
    for entry in sorted((entry for cause in causes for entry in cause["mend"]), key=lambda e: -e["line"]):
        lines[entry["line"] - 1 : entry["through"]] = entry["text"].splitlines()
    return "\n".join(lines)


def line_of(text, fragment):
    [number] = [number for number, line in enumerate(text.split("\n"), 1) if fragment in line]
    return number


def edited(text, *changes):
    for old, new in changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text
