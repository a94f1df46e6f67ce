"""The enemies, and their three ways of choosing a step."""

from enum import Enum, auto
from itertools import count

from practicas.casilla import Casillas
from practicas.figura import Figura
from practicas.posicion import Direccion
from practicas.protagonista import Protagonista


class Conducta(Enum):
    PATRULLAR = auto()
    PERSEGUIR = auto()
    HUIR = auto()


class Enemigo(Figura):
    _ids = count(1)

    def __init__(self, fila: int, columna: int) -> None:
        super().__init__(fila, columna)
        self._id = next(Enemigo._ids)
        self.conducta = Conducta.PATRULLAR

    def get_id(self) -> int:
        return self._id

    def mover(self, casillas: Casillas, protagonista: Protagonista, enemigos: list["Enemigo"]) -> None:
        """Step to a cell that has neither a wall nor an enemy, or wait if there is none."""
        ocupadas = {enemigo.posicion for enemigo in enemigos}
        libres = [
            direccion
            for direccion in Direccion
            if self._hay_paso(casillas, direccion) and self.posicion.vecina(direccion) not in ocupadas
        ]
        if libres:
            self.direccion = self._elegir(libres, protagonista)
            self._avanzar()

    def _elegir(self, libres: list[Direccion], protagonista: Protagonista) -> Direccion:
        def distancia(direccion: Direccion) -> int:
            return self.posicion.vecina(direccion).distancia(protagonista.posicion)

        # min and max keep the first of equals, so ties follow the order of Direccion.
        if self.conducta is Conducta.PERSEGUIR:
            return min(libres, key=distancia)
        if self.conducta is Conducta.HUIR:
            return max(libres, key=distancia)
        if self.direccion in libres:
            return self.direccion
        giros = [direccion for direccion in libres if direccion is not self.direccion.opuesta]
        return giros[0] if giros else self.direccion.opuesta
