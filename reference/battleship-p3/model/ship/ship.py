from abc import ABC

from model.craft import Craft


class Ship(Craft, ABC):
    """A craft of the sea."""
