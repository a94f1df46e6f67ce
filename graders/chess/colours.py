"""Reads output as a terminal would, so that any way of asking for yellow or blue counts."""

import colorsys
import re

ESCAPE = re.compile(r"\x1b\[([0-9;:?]*)([A-Za-z])")
VARIATION_SELECTORS = re.compile("[\ufe0e\ufe0f]")
BASIC = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
UNCOLOURED = "not coloured"
CUBE_LEVELS = (0, 95, 135, 175, 215, 255)


def plain(text: str) -> str:
    return VARIATION_SELECTORS.sub("", ESCAPE.sub("", text))


def painted(text: str, colour: str) -> str:
    return f"\x1b[{30 + BASIC.index(colour)}m{text}\x1b[0m" if colour in BASIC else text


def colours_of(text: str) -> list[str]:
    """The colour in force at each character of `plain(text)`."""
    colour = UNCOLOURED
    first, *rest = ESCAPE.split(VARIATION_SELECTORS.sub("", text))
    colours = [colour] * len(first)
    for codes, command, shown in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if command == "m":
            colour = _colour_after(colour, codes)
        colours += [colour] * len(shown)
    return colours


def _colour_after(colour: str, sequence: str) -> str:
    numbers = (code.lstrip("0")[:4] for code in re.split(";|:+", sequence.replace("?", "")))
    codes = (int(number or 0) for number in numbers)
    for code in codes:
        if code in (0, 39):
            colour = UNCOLOURED
        elif 30 <= code <= 37 or 90 <= code <= 97:
            colour = BASIC[code % 10]
        elif code in (38, 48):
            # A background's numbers are read too, or they would be taken for codes.
            indexed = next(codes, 0) == 5
            chosen = _indexed(next(codes, 0)) if indexed else _mixed(*(next(codes, 0) for _ in "rgb"))
            colour = chosen if code == 38 else colour
    return colour


def _indexed(index: int) -> str:
    if index < 16:
        return BASIC[index % 8]
    if index > 231:
        return "grey"
    return _mixed(*(CUBE_LEVELS[(index - 16) // place % 6] for place in (36, 6, 1)))


def _mixed(red: int, green: int, blue: int) -> str:
    hue, saturation, _ = colorsys.rgb_to_hsv(red, green, blue)
    if saturation < 0.15:
        return "grey"
    if 38 <= hue * 360 <= 75:
        return "yellow"
    return "blue" if 190 <= hue * 360 <= 262 else "another colour"
