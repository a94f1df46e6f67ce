"""Prints the board before the first move."""

from practica import ChessBoard
from practica.stages import reached

if __name__ == "__main__" and reached("board-v1"):
    ChessBoard().paint()
