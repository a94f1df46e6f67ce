from model.exceptions.battleship_exception import BattleshipException


class CoordinateAlreadyHitException(BattleshipException):
    """A cell of a craft is shot for the second time."""

    def _problem(self) -> str:
        """Which rule it was."""
        return "the craft was already hit there"
