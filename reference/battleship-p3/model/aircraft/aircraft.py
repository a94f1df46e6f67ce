from abc import ABC

from model.craft import Craft


class Aircraft(Craft, ABC):
    """A craft of the sky."""
