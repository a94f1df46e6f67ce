from model.exceptions.battleship_exception import BattleshipException


class OccupiedCoordinateException(BattleshipException):
    """A craft would overlap another."""

    def _problem(self) -> str:
        """Which rule it was."""
        return "another craft is in the way"
