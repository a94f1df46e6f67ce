"""One cell of the maze."""

from enum import StrEnum


class TipoCasilla(StrEnum):
    """What a cell holds. The value is how it is drawn."""

    MURO = "#"
    VACIA = " "
    PUNTO = "."
    PUNTO_ESPECIAL = "o"


class Casilla:
    def __init__(self, tipo: TipoCasilla) -> None:
        self._tipo = tipo

    def get_tipo(self) -> TipoCasilla:
        return self._tipo

    def set_tipo(self, tipo: TipoCasilla) -> None:
        self._tipo = tipo

    def __str__(self) -> str:
        return str(self._tipo)


Casillas = list[list[Casilla]]
