"""Card: Laberinto. It holds every other object, and tells each when to act."""

from collections import Counter

from borde import Borde
from fantasma import Fantasma
from fruta import Fruta
from pacman import Pacman
from pildora import Pildora, PildoraM, PildoraN
from plano import Plano
from posicion import Direccion, Posicion, Salidas

TICS_ENTRE_FRUTAS = 30


class Laberinto:
    def __init__(self, plano: Plano) -> None:
        self._plano = plano
        self.inicia()

    def inicia(self) -> None:
        """Begin a new game."""
        self._pacman = Pacman()
        self._fruta = Fruta()
        self._bordes = {lugar: Borde() for lugar in self._plano.lugares(Borde.simbolo)}
        for lugar, borde in self._bordes.items():
            borde.aparece(lugar)
        self._nivel = 1
        self._llena()

    @property
    def terminado(self) -> bool:
        return self._pacman.vidas == 0

    def tic(self, direccion: Direccion | None) -> None:
        """Play one tick. With no direction, Pacman keeps his."""
        self._tics += 1
        self._atrapado = False
        self._pacman.direccion = direccion or self._pacman.direccion
        for fase in (self._mueve_pacman, self._mueve_fantasmas, self._mueve_fruta, self._pasa_el_tiempo):
            fase()
            if self._interrumpido:
                break
        if self.terminado:
            return
        if self._vacio:
            self._pacman.gana_vida()
            self._nivel += 1
            self._llena()
        elif self._atrapado:
            self._recoloca()

    @property
    def _vacio(self) -> bool:
        return self._existencias.total() == 0

    @property
    def _interrumpido(self) -> bool:
        return self._atrapado or self._vacio

    def _llena(self) -> None:
        self._tics = 0
        self._existencias: Counter[str] = Counter()
        self._pildoras: dict[Posicion, Pildora] = {}
        for clase in (PildoraN, PildoraM):
            for lugar in self._plano.lugares(clase.simbolo):
                self._pildoras[lugar] = clase(self._existencias)
                self._pildoras[lugar].aparece(lugar)
        self._fantasmas = [Fantasma(numero, casa) for numero, casa in enumerate(self._plano.lugares("%"))]
        self._recoloca()

    def _recoloca(self) -> None:
        self._pacman.aparece(self._plano.lugares(Pacman.simbolo)[0])
        for fantasma in self._fantasmas:
            fantasma.aparece(fantasma.casa)
        self._fruta.desaparece()

    def _salidas(self, desde: Posicion) -> Salidas:
        return {d: desde.hacia(d) for d in Direccion if desde.hacia(d) not in self._bordes}

    def _fantasma_en(self, lugar: Posicion) -> Fantasma | None:
        return next((fantasma for fantasma in self._fantasmas if fantasma.posicion == lugar), None)

    def _mueve_pacman(self) -> None:
        for _ in range(self._pacman.velocidad):
            self._pacman.camina(self._salidas(self._pacman.posicion))
            self._sirve_pildora()
            self._sirve_fruta()
            self._resuelve_encuentro()
            if self._interrumpido:
                return

    def _mueve_fantasmas(self) -> None:
        for fantasma in self._fantasmas:
            if fantasma.posicion and not self._atrapado:
                salidas = self._salidas(fantasma.posicion).items()
                libres = {direccion: lugar for direccion, lugar in salidas if not self._fantasma_en(lugar)}
                fantasma.camina(libres, self._pacman)
                self._resuelve_encuentro()

    def _mueve_fruta(self) -> None:
        if self._fruta.posicion:
            self._fruta.camina(self._salidas(self._fruta.posicion))
            self._sirve_fruta()

    def _pasa_el_tiempo(self) -> None:
        if self._pacman.gasta_poder():
            self._tine_fantasmas(comestibles=False)
        for fantasma in self._fantasmas:
            if fantasma.posicion is None:
                ocupada = self._fantasma_en(fantasma.casa) or self._pacman.posicion == fantasma.casa
                fantasma.espera(casa_libre=not ocupada)
        if self._fruta.posicion:
            self._fruta.envejece()
        elif self._tics % TICS_ENTRE_FRUTAS == 0 and (huerto := self._plano.lugares(Fruta.simbolo)):
            self._fruta.aparece(huerto[0])
            self._sirve_fruta()

    def _sirve_pildora(self) -> None:
        pildora = self._pildoras.pop(self._pacman.posicion, None)
        if isinstance(pildora, PildoraM):
            self._pacman.come_pildora_m(pildora)
            self._tine_fantasmas(comestibles=True)
        elif pildora:
            self._pacman.come_pildora(pildora)

    def _sirve_fruta(self) -> None:
        if self._fruta.posicion == self._pacman.posicion:
            self._pacman.come_fruta(self._fruta)

    def _resuelve_encuentro(self) -> None:
        fantasma = self._fantasma_en(self._pacman.posicion)
        if fantasma and fantasma.comestible:
            self._pacman.come_fantasma(fantasma)
        elif fantasma:
            fantasma.come_pacman(self._pacman)
            self._atrapado = True

    def _tine_fantasmas(self, comestibles: bool) -> None:
        for fantasma in self._fantasmas:
            fantasma.cambia_color(comestibles)

    def __str__(self) -> str:
        pacman = self._pacman
        dibujo = [[" "] * len(fila) for fila in self._plano.filas]
        # From the bottom up: later ones are drawn over earlier ones.
        cosas: list[Borde | Pildora | Fruta | Pacman | Fantasma] = [*self._bordes.values()]
        cosas += [*self._pildoras.values(), self._fruta, pacman, *self._fantasmas]
        for cosa in cosas:
            if cosa.posicion:
                dibujo[cosa.posicion.fila][cosa.posicion.columna] = cosa.simbolo
        marcador = f"Puntos: {pacman.puntos} Vidas: {pacman.vidas} Nivel: {self._nivel}"
        colores = " ".join(["Fantasmas:", *(fantasma.color for fantasma in self._fantasmas)])
        return "\n".join([*map("".join, dibujo), f"{marcador} Velocidad: {pacman.velocidad}", colores])
