"""Places on the board and the four ways to leave them."""

from enum import Enum
from typing import NamedTuple


class Direccion(Enum):
    """A step, as (rows, columns). Enemies break ties in this order."""

    ARRIBA = (-1, 0)
    IZQUIERDA = (0, -1)
    ABAJO = (1, 0)
    DERECHA = (0, 1)

    @property
    def opuesta(self) -> "Direccion":
        filas, columnas = self.value
        return Direccion((-filas, -columnas))


class Posicion(NamedTuple):
    fila: int
    columna: int

    def vecina(self, direccion: Direccion) -> "Posicion":
        filas, columnas = direccion.value
        return Posicion(self.fila + filas, self.columna + columnas)

    def distancia(self, otra: "Posicion") -> int:
        """The Manhattan distance, which ignores walls."""
        return abs(self.fila - otra.fila) + abs(self.columna - otra.columna)
