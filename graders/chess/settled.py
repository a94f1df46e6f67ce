"""Tells which moves every valid program must treat alike, from a given stage on.

A student may let pieces jump or not, and may add castling, promotion and draws. A move is settled only if
none of those choices, and no later stage, changes what becomes of it.
"""

from dataclasses import dataclass, field
from functools import cache

from boards import SQUARES, START

PAWN, KING = "♟", "♚"


@cache
def way(origin: str, target: str) -> tuple[int, int, tuple[str, ...]]:
    """The files crossed, the ranks gained, and the squares in between if it is a straight line."""
    files, ranks = ord(target[0]) - ord(origin[0]), int(target[1]) - int(origin[1])
    steps = max(abs(files), abs(ranks)) if 0 in (files, ranks) or abs(files) == abs(ranks) else 0
    between = (
        chr(ord(origin[0]) + files * n // steps) + str(int(origin[1]) + ranks * n // steps)
        for n in range(1, steps)
    )
    return abs(files), ranks, tuple(between)


@cache
def reach(glyph: str, white: bool, origin: str) -> tuple[str, ...]:
    """The squares that a piece attacks on an empty board."""

    def attacks(files: int, ranks: int) -> bool:
        line, diagonal = 0 in (files, ranks), files == abs(ranks)
        return {
            "♜": line,
            "♝": diagonal,
            "♛": line or diagonal,
            "♞": files * abs(ranks) == 2,
            KING: max(files, abs(ranks)) == 1,
            PAWN: (files, ranks) == (1, 1 if white else -1),
        }[glyph]

    return tuple(target for target in SQUARES if target != origin and attacks(*way(origin, target)[:2]))


@dataclass(frozen=True)
class Position:
    # Each piece's glyph, and whether it is white.
    pieces: dict[str, tuple[str, bool]] = field(
        default_factory=lambda: {square: (glyph, square[1] in "12") for square, glyph in START.items()}
    )
    white: bool = True
    # The square that a pawn has just passed over.
    skipped: str = ""

    def army(self, white: bool) -> dict[str, str]:
        return {square: glyph for square, (glyph, side) in self.pieces.items() if side == white}

    def is_clear(self, origin: str, target: str) -> bool:
        return not any(square in self.pieces for square in way(origin, target)[2])

    def passed_pawn(self, move: str) -> str:
        """The square of the pawn that the move takes en passant, if it does."""
        takes = self.pieces[move[:2]][0] == PAWN and move[2:] == self.skipped
        return move[2] + move[1] if takes else ""

    def after(self, move: str) -> "Position":
        origin, target = move[:2], move[2:]
        gone = (origin, self.passed_pawn(move))
        pieces = {square: piece for square, piece in self.pieces.items() if square not in gone}
        skipped = "".join(way(origin, target)[2]) if self.pieces[origin][0] == PAWN else ""
        return Position({**pieces, target: self.pieces[origin]}, not self.white, skipped)

    def threats(self, white: bool) -> list[bool]:
        """For each piece that is aimed at that side's king, whether it needs no jump to get there."""
        king = next(square for square, piece in self.pieces.items() if piece == (KING, white))
        enemies = self.army(not white).items()
        return [
            self.is_clear(square, king)
            for square, glyph in enemies
            if king in reach(glyph, not white, square)
        ]

    def allows(self, move: str, stage: str) -> bool | None:
        """None if the move is not settled."""
        if not (verdict := self.fits(move, stage)):
            return verdict
        after = self.after(move)
        if threats := after.threats(self.white):
            return False if stage == "check" and any(threats) else None
        # Whether it is mate may depend on jumps, so the other side must have a reply that is safe anyhow.
        replies = (
            origin + target
            for origin, glyph in after.army(after.white).items()
            for target in reach(glyph, after.white, origin)
        )
        goes_on = any(
            after.fits(reply, "check") and not after.after(reply).threats(after.white) for reply in replies
        )
        return True if goes_on else None

    def fits(self, move: str, stage: str) -> bool | None:
        """The same, leaving check aside."""
        origin, target = move[:2], move[2:]
        glyph, side = self.pieces.get(origin, ("", None))
        files, ranks, _ = way(origin, target)
        castles = glyph == KING and origin in ("e1", "e8") and ranks == 0 and files > 1
        if side != self.white or origin == target or castles or (glyph == PAWN and target[1] in "18"):
            return None
        if target in self.pieces and self.pieces[target][1] == side:
            return False if stage == "check" else None
        if glyph == PAWN:
            return self._pawn_fits(origin, target, stage)
        return target in reach(glyph, side, origin) and (self.is_clear(origin, target) or None)

    def _pawn_fits(self, origin: str, target: str, stage: str) -> bool | None:
        files, ranks, _ = way(origin, target)
        step, captures = (files, ranks if self.white else -ranks), target in self.pieces
        if step == ((1, 1) if captures else (0, 1)):
            return True
        if stage == "others":
            return None if step in ((0, 1), (1, 1), (0, 2)) or step[1] < 0 else False
        if step == (0, 2) and origin[1] == ("2" if self.white else "7") and not captures:
            return self.is_clear(origin, target) or None
        return step == (1, 1) and target == self.skipped
