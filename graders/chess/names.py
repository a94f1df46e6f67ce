"""Finds the student's programs and classes under other names too: only test_names.py scores spelling."""

import re

import fairmark
from fairmark import structure

# The statement's name comes first.
PROGRAMS = {
    "piece": ["PrintChessPieceTest", "PrintChessPiece", "PrintPieceTest", "ChessPieceTest"],
    "board": ["PrintChessBoardTest", "PrintChessBoard", "PrintBoardTest", "ChessBoardTest"],
    "game": ["ChessBoadApp", "ChessBoardApp", "ChessApp", "App", "Main"],
}
BASE = ("ChessPiece", "Piece", "Peça", "Peca", "Figura", "Pieza")
BOARD = ("ChessBoard", "Board", "Taulell", "Tauler", "Tablero")
PIECES = {
    "♜": ("Rock", "Rook", "Torre"),
    "♞": ("Knight", "Horse", "Cavall"),
    "♝": ("Bishop", "Alfil", "Àlfil"),
    "♛": ("Queen", "Reina", "Dama"),
    "♚": ("King", "Rei"),
    "♟": ("Pawn", "Peo", "Peó"),
}


def declared() -> set[str]:
    return {kind.name for kind in structure.types()}


def program(role: str) -> list[str]:
    """The names to try, best first. In Java, any class with a `main` may stand in."""
    known = PROGRAMS[role]
    if fairmark.language() != "java" or declared() & set(known):
        return known
    suited = [kind for kind in structure.types() if _role_of(kind.name) == role]
    return known + [kind.name for kind in suited if any(method.name == "main" for method in kind.methods)]


def _role_of(name: str) -> str:
    if re.search("(?i)piece|pe[cç]a|figur", name):
        return "piece"
    return "board" if re.search("(?i)print|pint|test", name) else "game"


def output_of(role: str) -> str:
    return fairmark.run(main=program(role)).stdout


def base_class() -> structure.Type:
    """ChessPiece, or else whichever class most others extend."""
    if declared().isdisjoint(BASE):
        likeliest = max(structure.types(), key=lambda kind: len(subclasses(kind)))
        if subclasses(likeliest):
            return likeliest
    return structure.find(*BASE)


def subclasses(base: structure.Type) -> list[structure.Type]:
    return [kind for kind in structure.types() if base.name in kind.ancestors]
