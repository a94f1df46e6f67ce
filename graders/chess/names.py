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
# An IDE leaves these in a new project, with a greeting in them.
TEMPLATES = {"App", "Main"}
OTHER_GAME_FILES = [
    "chess_game", "chess_board_game", "chess_main", "play_chess", "play", "run", "joc", "partida", "escacs",
    "juego", "ajedrez", "game", "chess",
]  # fmt: skip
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
    """The names to try, best first. Any other program that suits the role may stand in."""
    known = PROGRAMS[role]
    if fairmark.language() != "java":
        suited = [file for file in structure.programs() if _role_of(file) == role]
        return known + OTHER_GAME_FILES * (role == "game") + suited
    if declared() & set(known) - TEMPLATES:
        return known
    suited = [kind for kind in structure.types() if _role_of(kind.name) == role and kind.name not in known]
    others = [kind.name for kind in suited if any(method.name == "main" for method in kind.methods)]
    is_in_doubt = others and declared() & set(known)
    return others if is_in_doubt and _ends_at_once(known) else known + others


def _ends_at_once(names: list[str]) -> bool:
    dialogue = fairmark.start(main=names)
    ended = dialogue.ended
    dialogue.close()
    return ended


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
