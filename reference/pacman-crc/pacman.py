"""Card: Pacman. Contracts 1, appearing, and 2, eating pills and gaining speed."""

from fantasma import Fantasma
from fruta import Fruta
from pildora import Pildora, PildoraM
from posicion import Direccion, Posicion, Salidas

VIDAS = 3
DURACION_DEL_PODER = 15


class Pacman:
    simbolo = "@"

    def __init__(self) -> None:
        self.puntos = 0
        self.vidas = VIDAS

    def aparece(self, posicion: Posicion) -> None:
        self.posicion = posicion
        self.direccion = Direccion.DERECHA
        self.velocidad = 1
        self._poder = 0

    def camina(self, salidas: Salidas) -> None:
        self.posicion = salidas.get(self.direccion, self.posicion)

    def come_pildora(self, pildora: Pildora) -> None:
        self.puntos += pildora.valor
        pildora.desaparece()
        pildora.decrementa(1)

    def come_pildora_m(self, pildora: PildoraM) -> None:
        self.come_pildora(pildora)
        self.aumenta_velocidad(2)

    def aumenta_velocidad(self, valor: int) -> None:
        """Take `valor` steps a tick for a while. Doing so again restarts the time, and adds no speed."""
        self.velocidad = valor
        # One more, since the tick of the pill is not among the fifteen.
        self._poder = DURACION_DEL_PODER + 1

    def gasta_poder(self) -> bool:
        """Count one tick off the power pill, and tell whether it ran out just now."""
        if not self._poder:
            return False
        self._poder -= 1
        if not self._poder:
            self.velocidad = 1
        return not self._poder

    def come_fantasma(self, fantasma: Fantasma) -> None:
        self.puntos += fantasma.valor
        fantasma.desaparece()

    def come_fruta(self, fruta: Fruta) -> None:
        self.puntos += fruta.valor
        self.gana_vida()
        fruta.desaparece()

    def gana_vida(self) -> None:
        self.vidas += 1

    def pierde_vida(self) -> None:
        self.vidas -= 1
