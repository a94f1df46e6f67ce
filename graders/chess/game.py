"""Plays against the student's program, and tells from each board whether it took the move.

Moves are written `e2e4`, and sent as `e2 e4`. Unless a check says `until`, its moves give the same result at
every later stage, whether or not pieces jump: the sides alternate and paths are clear. Pawns take single
steps wherever the double step is not the point.
"""

from typing import Self

from boards import START, Board, Pieces, drawn, last_board
from colours import painted, plain
from names import program

import fairmark


class Game:
    """`pieces` is the position that should stand; `reply` and `board` are what the program last printed."""

    def __init__(self, *, forgiving: bool = True) -> None:
        # Losing the turn on a refusal has a check of its own, so the others forgive it.
        self._forgiving = forgiving
        self._played: list[str] = []
        self._start()
        # Moves are followed from the student's own opening, so a misplaced piece spares the others' checks.
        self.pieces = self.board.pieces()
        self._colours = self.board.colours()

    def accepts(self, moves: str, *, emptying: str = "") -> Self:
        """`emptying` is the square of a pawn that is taken en passant."""
        for move in moves.split():
            before = self.pieces
            self._note(move, emptying)
            self._send(move)
            if self._may_have_lost_the_turn and self._still_shows(before):
                self._replay()
                self._send(move)
            self._expect(f"{_spaced(move)} is allowed here, so the board should show that move.")
            self._played.append(move)
            self._may_have_lost_the_turn = False
        return self

    def refuses(self, moves: str) -> Self:
        """A reply without a board counts as a refusal, so a check must also have some move accepted."""
        for move in moves.split():
            self._send(move)
            if last_board(self.reply):
                self._expect(f"{_spaced(move)} is not allowed here, so the board should stay as it was.")
            ended = self.dialogue.ended
            assert not ended, f"The program ended after {_spaced(move)}; the game should go on."
            self._may_have_lost_the_turn = self._forgiving
        return self

    def allows(self, move: str) -> bool:
        """Whether the move changes the board at all. The game cannot be followed after it."""
        self._send(move)
        return not self._still_shows(self.pieces)

    def ends_with(self, move: str) -> None:
        self._note(move)
        self._send(move)
        if last_board(self.reply):
            self._expect(f"{_spaced(move)} is allowed here, so the board should show that move.")
        ended = self.dialogue.ended
        assert ended, f"{_spaced(move)} is checkmate, so the program should end."

    def assert_labels_fit(self) -> None:
        """Other checks let a board be turned or mislabelled; this reads it as a player would."""
        self._compare("Read by its rank and file labels, the board shows pieces on the wrong squares.")

    def _start(self) -> None:
        self.dialogue = fairmark.start(main=program("game"))
        self.reply = self.dialogue.opening
        self.board = _board_in(self.reply, START)
        self._may_have_lost_the_turn = False

    def _replay(self) -> None:
        """Reach the same position in a new game, without the refused moves."""
        self.dialogue.close()
        self._start()
        for move in self._played:
            self._send(move)

    def _note(self, move: str, emptying: str = "") -> None:
        origin, target = move[:2], move[2:]
        if origin not in self.pieces:
            self.pieces = START
            self._compare(f"The game should start with a piece on {origin}.")
        self._colours[target] = self._colours.get(origin, "")
        moved = {**self.pieces, target: self.pieces[origin]}
        self.pieces = {square: glyph for square, glyph in moved.items() if square not in (origin, emptying)}

    def _send(self, move: str) -> None:
        self.reply = self.dialogue.send(_spaced(move))

    def _still_shows(self, pieces: Pieces) -> bool:
        board = last_board(self.reply)
        return board is None or board.shows(pieces)

    def _expect(self, complaint: str) -> None:
        self.board = _board_in(self.reply, self.pieces)
        if not self.board.shows(self.pieces):
            self._compare(complaint)

    def _compare(self, complaint: str) -> None:
        if self.board.pieces() == self.pieces:
            return
        # Colour is not judged here, but without it a reader could not tell the sides apart.
        view = self.board.ranks, self.board.files
        printed = drawn(_in_colour(self.board.pieces(), self.board.colours()), *view)
        expected = drawn(_in_colour(self.pieces, self._colours), *view)
        assert printed == expected, complaint


def _in_colour(pieces: Pieces, colours: dict[str, str]) -> Pieces:
    return {square: painted(glyph, colours.get(square, "")) for square, glyph in pieces.items()}


def _board_in(reply: str, pieces: Pieces) -> Board:
    board = last_board(reply)
    if board is None:
        printed, expected = plain(reply).strip("\n"), drawn(pieces)
        assert printed == expected, "The program should print the board here."
    return board


def _spaced(move: str) -> str:
    return f"{move[:2]} {move[2:]}"
