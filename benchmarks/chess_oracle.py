"""Compares the chess reference with python-chess, and counts its move trees (perft).

Usage: python benchmarks/chess_oracle.py [--games 500] [--depth 4]
"""

import argparse
import copy
import random
import sys
from collections import Counter
from pathlib import Path

import chess

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "reference" / "chess"))

from practica import Bishop, ChessBoard, King, Knight, Pawn, Queen, Rock
from practica.position import SQUARES

KINDS = dict(zip(chess.PIECE_TYPES, (Pawn, Knight, Bishop, Rock, Queen, King), strict=True))
LONGEST_GAME = 300
# White to move, and no castling.
PERFT = {
    chess.STARTING_BOARD_FEN: (20, 400, 8_902, 197_281),
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8": (14, 191, 2_812, 43_238),
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1": (46, 2_079, 89_890),
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R": (46, 1_866, 86_677),
}


def set_up(placement: str) -> ChessBoard:
    board, oracle = ChessBoard(), chess.BaseBoard(placement)
    for index, square in enumerate(SQUARES):
        piece = oracle.piece_at(index)
        board[square] = KINDS[piece.piece_type](piece.color) if piece else None
    return board


def perft(board: ChessBoard, depth: int) -> int:
    moves = list(board.legal_moves())
    if depth == 1:
        return len(moves)
    total = 0
    for origin, target in moves:
        child = copy.deepcopy(board)
        child.move(origin, target)
        total += perft(child, depth - 1)
    return total


def agree(board: ChessBoard, oracle: chess.Board) -> bool:
    """The same pieces, moves and check. Mate and stalemate follow from the last two."""
    pieces = {square: (type(piece), piece.white) for square in SQUARES if (piece := board[square])}
    expected = {SQUARES[index]: (KINDS[p.piece_type], p.color) for index, p in oracle.piece_map().items()}
    moves = {(SQUARES[move.from_square], SQUARES[move.to_square]) for move in oracle.legal_moves}
    return (
        pieces == expected
        and set(board.legal_moves()) == moves
        and board.is_in_check(board.white_to_move) == oracle.is_check()
    )


def compare_game(seed: int) -> Counter[str]:
    """Play at random. The assignment has no promotion, so the game stops short of one."""
    chance, board, oracle = random.Random(seed), ChessBoard(), chess.Board()
    oracle.castling_rights = chess.BB_EMPTY
    seen = Counter(games=1)
    for _ in range(LONGEST_GAME):
        if not agree(board, oracle):
            sys.exit(f"Game {seed} differs at {oracle.fen()}")
        seen.update(positions=1, checks=oracle.is_check(), en_passant=oracle.has_legal_en_passant())
        seen.update(mates=oracle.is_checkmate(), stalemates=oracle.is_stalemate())
        moves = sorted(oracle.legal_moves, key=chess.Move.uci)
        if not moves or (move := chance.choice(moves)).promotion:
            break
        oracle.push(move)
        board.move(SQUARES[move.from_square], SQUARES[move.to_square])
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--depth", type=int, default=4)
    options = parser.parse_args()
    for placement, figures in PERFT.items():
        for depth, expected in enumerate(figures[: options.depth], start=1):
            counted = perft(set_up(placement), depth)
            print(f"perft {depth} of {placement}: {counted}")
            if counted != expected:
                sys.exit(f"It should be {expected}.")
    seen = sum(map(compare_game, range(options.games)), Counter[str]())
    print("Agreed on", ", ".join(f"{name}: {count}" for name, count in seen.items()))


if __name__ == "__main__":
    main()
