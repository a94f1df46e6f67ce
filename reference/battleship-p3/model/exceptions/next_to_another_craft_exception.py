from model.exceptions.battleship_exception import BattleshipException


class NextToAnotherCraftException(BattleshipException):
    """A craft would touch another."""

    def _problem(self) -> str:
        """Which rule it was."""
        return "another craft is too close"
