"""Console chess, built in ten stages."""

from practica.chess_board import ChessBoard
from practica.pieces import Bishop, ChessPiece, King, Knight, Pawn, Queen, Rock
from practica.position import Position

__all__ = ["Bishop", "ChessBoard", "ChessPiece", "King", "Knight", "Pawn", "Position", "Queen", "Rock"]
