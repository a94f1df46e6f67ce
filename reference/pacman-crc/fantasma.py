"""Card: Fantasma. Contracts 3, appearing, and 4, disappearing."""

from typing import TYPE_CHECKING

from posicion import Direccion, Posicion, Salidas

if TYPE_CHECKING:
    from pacman import Pacman

COLORES = ("rojo", "rosa", "cian", "naranja")
AUSENCIA = 5


class Fantasma:
    valor = 200

    def __init__(self, numero: int, casa: Posicion) -> None:
        self.casa = casa
        self._tono = numero
        self.aparece(casa)

    @property
    def simbolo(self) -> str:
        return "&" if self.comestible else "%"

    @property
    def color(self) -> str:
        if self.posicion is None:
            return "-"
        return "azul" if self.comestible else COLORES[self._tono % len(COLORES)]

    def aparece(self, posicion: Posicion) -> None:
        self.posicion: Posicion | None = posicion
        self._direccion = Direccion.DERECHA
        self.cambia_color(comestible=False)

    def cambia_color(self, comestible: bool) -> None:
        """Turn blue and edible, or take back its own colour."""
        self.comestible = comestible

    def cambia_direccion(self, salidas: Salidas, pacman: "Pacman") -> None:
        """Face the exit nearest to Pacman, or the farthest while edible. Ties go to the first."""
        elige = max if self.comestible else min
        self._direccion = elige(salidas, key=lambda d: salidas[d].distancia(pacman.posicion))

    def camina(self, salidas: Salidas, pacman: "Pacman") -> None:
        if salidas:
            self.cambia_direccion(salidas, pacman)
            self.posicion = salidas[self._direccion]

    def come_pacman(self, pacman: "Pacman") -> None:
        pacman.pierde_vida()

    def desaparece(self) -> None:
        """Leave the maze, to come back with the next colour."""
        self.posicion = None
        self._tono += 1
        self._espera = AUSENCIA

    def espera(self, casa_libre: bool) -> None:
        """End one tick away from the maze, or come back if the wait is over and there is room."""
        if self._espera:
            self._espera -= 1
        elif casa_libre:
            self.aparece(self.casa)
