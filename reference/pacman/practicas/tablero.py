"""The board: who stands where, and what happens in a turn."""

from practicas.casilla import Casilla, TipoCasilla
from practicas.enemigo import Conducta, Enemigo
from practicas.protagonista import Protagonista

VIDAS = 3
TURNOS_DE_PANICO = 15
VALOR_DEL_ENEMIGO = 200
VALORES = {TipoCasilla.PUNTO: 10, TipoCasilla.PUNTO_ESPECIAL: 50}

PROTAGONISTA, ENEMIGO = "@", "%"
DEBAJO_DE = {PROTAGONISTA: TipoCasilla.VACIA, ENEMIGO: TipoCasilla.PUNTO}


class Tablero:
    def __init__(self, filas: list[str], perseguir: bool = False, huir: bool = False) -> None:
        """Build a board from its drawing, which has one hero and walls all round."""
        self._casillas = [[Casilla(DEBAJO_DE.get(c) or TipoCasilla(c)) for c in fila] for fila in filas]
        self._protagonista = Protagonista(*_buscar(PROTAGONISTA, filas)[0])
        self._enemigos = [Enemigo(*lugar) for lugar in _buscar(ENEMIGO, filas)]
        self._por_comer = sum(casilla.get_tipo() in VALORES for fila in self._casillas for casilla in fila)
        self._conducta = Conducta.PERSEGUIR if perseguir else Conducta.PATRULLAR
        self._conducta_en_panico = Conducta.HUIR if huir else self._conducta
        self._puntos = 0
        self._vidas = VIDAS
        self._panico = 0
        self._vida_perdida = False

    def get_puntos(self) -> int:
        return self._puntos

    def get_vidas(self) -> int:
        return self._vidas

    def ha_ganado(self) -> bool:
        return self._por_comer == 0 and not self._vida_perdida

    def ha_perdido(self) -> bool:
        return self._vidas == 0

    def ha_perdido_vida(self) -> bool:
        """Whether the latest turn cost a life."""
        return self._vida_perdida

    def siguiente_movimiento(self, tecla: str) -> None:
        """Play one turn: the hero, then each enemy. A lost life or a win cuts it short."""
        self._vida_perdida = False
        self._protagonista.mover(self._casillas, tecla)
        self._comer()
        self._resolver_contacto()
        for enemigo in list(self._enemigos):
            if self._vida_perdida or self.ha_ganado():
                return
            enemigo.conducta = self._conducta_en_panico if self._panico else self._conducta
            enemigo.mover(self._casillas, self._protagonista, self._enemigos)
            self._resolver_contacto()
        self._panico = max(0, self._panico - 1)

    def _comer(self) -> None:
        fila, columna = self._protagonista.posicion
        casilla = self._casillas[fila][columna]
        tipo = casilla.get_tipo()
        if tipo in VALORES:
            self._puntos += VALORES[tipo]
            self._por_comer -= 1
            casilla.set_tipo(TipoCasilla.VACIA)
        if tipo is TipoCasilla.PUNTO_ESPECIAL:
            # The rest of this turn comes on top of the fifteen.
            self._panico = TURNOS_DE_PANICO + 1

    def _resolver_contacto(self) -> None:
        enemigo = next((e for e in self._enemigos if e.posicion == self._protagonista.posicion), None)
        if enemigo and self._panico:
            self._enemigos.remove(enemigo)
            self._puntos += VALOR_DEL_ENEMIGO
        elif enemigo:
            self._perder_vida()

    def _perder_vida(self) -> None:
        self._vidas -= 1
        self._vida_perdida = True
        if not self.ha_perdido():
            for figura in (self._protagonista, *self._enemigos):
                figura.volver_a_la_salida()

    def __str__(self) -> str:
        dibujo = [[str(casilla) for casilla in fila] for fila in self._casillas]
        dibujo[self._protagonista.get_fila()][self._protagonista.get_columna()] = PROTAGONISTA
        for enemigo in self._enemigos:
            dibujo[enemigo.get_fila()][enemigo.get_columna()] = ENEMIGO
        return "\n".join("".join(fila) for fila in dibujo)


def _buscar(simbolo: str, filas: list[str]) -> list[tuple[int, int]]:
    """The row and column of each such symbol, in reading order."""
    return [(f, c) for f, fila in enumerate(filas) for c, letra in enumerate(fila) if letra == simbolo]
