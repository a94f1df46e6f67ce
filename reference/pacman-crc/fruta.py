"""Card: Fruta. Contracts 8, appearing, and 9, disappearing."""

from posicion import Direccion, Posicion, Salidas

DURACION = 20


class Fruta:
    simbolo = "F"
    valor = 100

    def __init__(self) -> None:
        self.posicion: Posicion | None = None

    def aparece(self, posicion: Posicion) -> None:
        self.posicion = posicion
        self._direccion = Direccion.DERECHA
        self._anterior = posicion.hacia(Direccion.IZQUIERDA)
        self._edad = 0

    def camina(self, salidas: Salidas) -> None:
        """Go straight on; at a wall, turn; go back only from a dead end."""
        if self.posicion is None or not salidas:
            return
        if self._direccion not in salidas:
            self._direccion = min(salidas, key=lambda direccion: salidas[direccion] == self._anterior)
        self._anterior, self.posicion = self.posicion, salidas[self._direccion]

    def envejece(self) -> None:
        self._edad += 1
        if self._edad == DURACION:
            self.desaparece()

    def desaparece(self) -> None:
        self.posicion = None
