"""Card: Borde. Contract 7, appearing."""

from posicion import Posicion


class Borde:
    """A piece of wall. It stops Pacman, and turns the ghosts and the fruit."""

    simbolo = "#"

    def aparece(self, posicion: Posicion) -> None:
        self.posicion = posicion
