"""The statement's names. Every other check tolerates different ones, so a wrong name costs only here."""

import re

import pytest
from boards import coloured_glyphs
from game import Game
from names import BOARD, PIECES, base_class

import fairmark
from fairmark import structure

pytestmark = pytest.mark.group("names")

PACKAGE = re.compile(r"cat\.itb\.\w+\.dam\.m03\.uf4\.practica\..+")
fair, pinned = pytest.mark.profile("fair"), pytest.mark.profile("pinned")


def spellings(stated: str, corrected: str) -> list:
    """The statement misspells two names. Only a student who was told to keep them has to."""
    return [
        pytest.param([stated, corrected], marks=fair, id="either-spelling"),
        pytest.param([stated], marks=pinned, id="as-spelt"),
    ]


@pytest.mark.stage("piece")
def test_package():
    """In Java, the package is cat.itb.USER.dam.m03.uf4.practica"""
    name = base_class().qualified_name
    in_place = fairmark.language() != "java" or PACKAGE.fullmatch(name)
    assert in_place, f"{name} is not in that package."


@pytest.mark.stage("piece")
@pytest.mark.parametrize("rook", spellings("Rock", "Rook"))
def test_piece_names(rook):
    """ChessPiece, its members, its subclasses and PrintChessPieceTest have their names"""
    base = structure.find("ChessPiece")
    base.require_method("getPieceString")
    has_white = any(field.name.lstrip("_") == "white" for field in base.fields) or any(
        method.is_property and method.name == "white" for method in base.methods
    )
    assert has_white, "ChessPiece has no field called white."
    structure.find(*rook)
    for name, *_ in PIECES.values():
        if name != "Rock":
            structure.find(name)
    fairmark.run(main="PrintChessPieceTest")


@pytest.mark.stage("board-v1")
def test_board_names():
    """ChessBoard, its method paint and PrintChessBoardTest have their names"""
    structure.find("ChessBoard").require_method("paint")
    assert coloured_glyphs(fairmark.run(main="PrintChessBoardTest").stdout), "The program printed no pieces."


@pytest.mark.stage("free-move")
@pytest.mark.parametrize("app", spellings("ChessBoadApp", "ChessBoardApp"))
def test_game_names(app):
    """The board's method move and ChessBoadApp have their names"""
    structure.find(*BOARD).require_method("move")
    assert coloured_glyphs(fairmark.start(main=app).opening), "The program printed no pieces."


@pytest.mark.stage("rook")
def test_is_move_possible():
    """The base class declares abstract boolean isMovePossible(Position from, Position to)"""
    base_class().require_method("isMovePossible", ["Position", "Position"], returns="boolean", abstract=True)
    unused = Game().allows("a1b3") and Game().allows("a1c3")
    assert not unused, "isMovePossible is declared, but in the game a rook still goes anywhere."
