"""What the hero and the enemies have in common."""

from practicas.casilla import Casillas, TipoCasilla
from practicas.posicion import Direccion, Posicion


class Figura:
    """Something that stands on a cell, faces one way, and remembers where it began."""

    def __init__(self, fila: int, columna: int) -> None:
        self._salida = Posicion(fila, columna)
        self.volver_a_la_salida()

    def volver_a_la_salida(self) -> None:
        self.posicion = self._salida
        self.direccion = Direccion.DERECHA

    def get_fila(self) -> int:
        return self.posicion.fila

    def get_columna(self) -> int:
        return self.posicion.columna

    def _hay_paso(self, casillas: Casillas, direccion: Direccion) -> bool:
        fila, columna = self.posicion.vecina(direccion)
        return casillas[fila][columna].get_tipo() is not TipoCasilla.MURO

    def _avanzar(self) -> None:
        self.posicion = self.posicion.vecina(self.direccion)
