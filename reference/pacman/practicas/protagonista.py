"""The hero."""

from practicas.casilla import Casillas
from practicas.figura import Figura
from practicas.posicion import Direccion

TECLAS = {"W": Direccion.ARRIBA, "A": Direccion.IZQUIERDA, "S": Direccion.ABAJO, "D": Direccion.DERECHA}


class Protagonista(Figura):
    def mover(self, casillas: Casillas, tecla: str) -> None:
        """Face the way that the key says, if it says any, and step unless a wall is there."""
        self.direccion = TECLAS.get(tecla.upper(), self.direccion)
        if self._hay_paso(casillas, self.direccion):
            self._avanzar()
