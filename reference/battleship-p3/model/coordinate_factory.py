from model.aircraft.coordinate3d import Coordinate3D
from model.coordinate import Coordinate
from model.ship.coordinate2d import Coordinate2D


class CoordinateFactory:
    """Makes coordinates for code that should not care how many dimensions there are."""

    @staticmethod
    def create_coordinate(*components: int) -> Coordinate:
        """A 2D coordinate from two numbers, or a 3D one from three."""
        if len(components) == 2:
            return Coordinate2D(*components)
        if len(components) == 3:
            return Coordinate3D(*components)
        raise ValueError(f"A coordinate has 2 or 3 components, not {len(components)}.")
