"""Comecocos with one life. The enemies move first, and pick a way at random at every junction."""

import random

MAPA = [
    "###################",
    "#@.......#........#",
    "#.##.###.#.###.##.#",
    "#.................#",
    "#.##.#.#####.#.##.#",
    "#....#%..#...#...%#",
    "####.###.#.###.####",
    "####.#.......#.####",
    "####...#####...####",
    "####.#.......#.####",
    "####.###.#.###.####",
    "#....#...#...#....#",
    "#.##.#.#####.#.##.#",
    "#.................#",
    "#.##.###.#.###.##.#",
    "#.....%..#........#",
    "###################",
]
TECLAS = {"W": (-1, 0), "S": (1, 0), "A": (0, -1), "D": (0, 1)}
azar = random.Random()


def delante(pos, rumbo):
    return pos[0] + rumbo[0], pos[1] + rumbo[1]


class Casilla:
    def __init__(self, tipo):
        self.tipo = tipo

    def get_tipo(self):
        return self.tipo

    def set_tipo(self, tipo):
        self.tipo = tipo

    def __str__(self):
        return {"muro": "#", "vacia": "_", "punto": ".", "especial": "*"}[self.tipo]


class Protagonista:
    def __init__(self, pos):
        self.pos = pos
        self.rumbo = (0, 0)

    def mover(self, casillas, tecla):
        if tecla in TECLAS:
            self.rumbo = TECLAS[tecla]
        if casillas[delante(self.pos, self.rumbo)].get_tipo() != "muro":
            self.pos = delante(self.pos, self.rumbo)


class Enemigo:
    creados = 0

    def __init__(self, pos):
        Enemigo.creados += 1
        self.id = Enemigo.creados
        self.pos = pos
        self.rumbo = (0, -1)

    def get_id(self):
        return self.id

    def mover(self, casillas, protagonista, enemigos):
        libres = []
        for rumbo in TECLAS.values():
            destino = delante(self.pos, rumbo)
            if casillas[destino].get_tipo() != "muro" and all(e.pos != destino for e in enemigos):
                libres.append(rumbo)
        sin_volver = [r for r in libres if delante(r, self.rumbo) != (0, 0)]
        if libres:
            self.rumbo = azar.choice(sin_volver or libres)
            self.pos = delante(self.pos, self.rumbo)


class Tablero:
    def __init__(self):
        self.casillas = {}
        for f, fila in enumerate(MAPA):
            for c, letra in enumerate(fila):
                self.casillas[f, c] = Casilla("muro" if letra == "#" else "punto")
        self.protagonista = Protagonista((1, 1))
        self.enemigos = [Enemigo((5, 6)), Enemigo((5, 17)), Enemigo((15, 6))]
        self.puntos = 0
        self.vidas = 1

    def ganada(self):
        return self.puntos == 150

    def perdida(self):
        return self.vidas == 0

    def vida_perdida(self):
        return any(e.pos == self.protagonista.pos for e in self.enemigos)

    def siguiente(self, tecla):
        for enemigo in self.enemigos:
            enemigo.mover(self.casillas, self.protagonista, self.enemigos)
        self.protagonista.mover(self.casillas, tecla)
        casilla = self.casillas[self.protagonista.pos]
        if self.vida_perdida():
            self.vidas -= 1
        elif casilla.get_tipo() == "punto":
            casilla.set_tipo("vacia")
            self.puntos += 1

    def __str__(self):
        figuras = {e.pos: "%" for e in self.enemigos}
        figuras[self.protagonista.pos] = "@"
        filas = [
            "".join(figuras.get((f, c)) or str(self.casillas[f, c]) for c in range(19)) for f in range(17)
        ]
        return "\n".join(filas) + f"\nLlevas {self.puntos} de 150"


def main():
    tablero = Tablero()
    while not tablero.ganada() and not tablero.perdida():
        tecla = input("Tecla: ").upper()
        if tecla == "Q":
            return
        tablero.siguiente(tecla)
        print(tablero)
    print("¡Enhorabuena!" if tablero.ganada() else "Te han comido.")


if __name__ == "__main__":
    main()
