"""The maze's geometry."""

from enum import Enum
from typing import NamedTuple


class Direccion(Enum):
    """Declared in the order that settles ties."""

    ARRIBA = (-1, 0)
    IZQUIERDA = (0, -1)
    ABAJO = (1, 0)
    DERECHA = (0, 1)


class Posicion(NamedTuple):
    fila: int
    columna: int

    def hacia(self, direccion: Direccion) -> "Posicion":
        return Posicion(self.fila + direccion.value[0], self.columna + direccion.value[1])

    def distancia(self, otra: "Posicion") -> int:
        """Rows apart plus columns apart, whatever walls lie between."""
        return abs(self.fila - otra.fila) + abs(self.columna - otra.columna)


# The ways out of a cell, in the order of Direccion, and where each leads.
Salidas = dict[Direccion, Posicion]
