from model.exceptions.battleship_exception import BattleshipException


class InvalidCoordinateException(BattleshipException):
    """A shot, or a part of a craft, is off the board."""

    def _problem(self) -> str:
        """Which rule it was."""
        return "this does not fit on the board"
