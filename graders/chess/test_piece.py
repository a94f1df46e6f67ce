"""Stage 1: the family of pieces, and one of them on the screen."""

import pytest
from boards import coloured_glyphs
from names import PIECES, base_class, declared, output_of, subclasses

import fairmark
from fairmark import structure

pytestmark = [pytest.mark.stage("piece"), pytest.mark.group("piece")]


def test_base_class():
    """The base class is abstract, holds the colour, and has an abstract method for the symbol"""
    base = base_class()
    base.require_abstract()
    # Python's attributes have no declared type.
    types = ("boolean", "Boolean") if fairmark.language() == "java" else ("",)
    has_colour = any(field.type in types for field in base.fields)
    assert has_colour, f"{base.name} needs a boolean field that says whether the piece is white."
    has_symbol = any(method.is_abstract and method.accepts(0) for method in base.methods)
    assert has_symbol, f"{base.name} needs an abstract method, with no parameters, that gives the symbol."
    base.require_method("toString", [], abstract=False)


def test_six_subclasses():
    """Each of the six pieces is a subclass of it"""
    base = base_class()
    if all(declared() & set(names) for names in PIECES.values()):
        for names in PIECES.values():
            structure.find(*names).require_extends(base.name)
    else:
        count = len(subclasses(base))
        assert count >= 6, f"{base.name} should have six subclasses, and it has {count}."


def test_prints_a_rook():
    """The first program prints one rook"""
    printed = "".join(glyph for glyph, _ in coloured_glyphs(output_of("piece")))
    assert printed == "♜", "The program should print one piece, the rook."


def test_piece_is_coloured():
    """The piece is yellow or blue"""
    colours = [colour for _, colour in coloured_glyphs(output_of("piece"))]
    assert colours, "The program printed no piece."
    assert colours[0] in ("yellow", "blue"), f"The piece is {colours[0]}."
