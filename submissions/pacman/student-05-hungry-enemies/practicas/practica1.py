"""PacMan. The board is a grid of letters, and whoever leaves a cell leaves it blank."""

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
PASOS = {"W": -20, "D": 1, "S": 20, "A": -1}


class Protagonista:
    def __init__(self, sitio):
        self.sitio, self.paso = sitio, 1

    def mover(self, casillas, tecla):
        self.paso = PASOS.get(tecla, self.paso)
        if casillas[self.sitio + self.paso] != "#":
            casillas[self.sitio] = " "
            self.sitio += self.paso
        casillas[self.sitio] = "@"


class Enemigo:
    total = 0

    def __init__(self, sitio):
        Enemigo.total += 1
        self.numero, self.sitio, self.paso = Enemigo.total, sitio, 1

    def get_id(self):
        return self.numero

    def mover(self, casillas):
        for paso in [self.paso, *(p for p in PASOS.values() if p != -self.paso), -self.paso]:
            if casillas[self.sitio + paso] not in "#%":
                casillas[self.sitio] = " "
                self.sitio, self.paso = self.sitio + paso, paso
                casillas[self.sitio] = "%"
                return


class Tablero:
    def __init__(self):
        self.casillas = list("\n".join(MAPA))
        self.protagonista = Protagonista(self.casillas.index("@"))
        self.enemigos = [Enemigo(i) for i, letra in enumerate(self.casillas) if letra == "%"]

    def perdido(self):
        return any(enemigo.sitio == self.protagonista.sitio for enemigo in self.enemigos)

    def turno(self, tecla):
        self.protagonista.mover(self.casillas, tecla)
        for enemigo in self.enemigos:
            if not self.perdido():
                enemigo.mover(self.casillas)


if __name__ == "__main__":
    tablero = Tablero()
    print("".join(tablero.casillas))
    while (tecla := input()) != "Q":
        tablero.turno(tecla)
        print("".join(tablero.casillas))
        if tablero.perdido() or "." not in tablero.casillas:
            print("Perdiste" if tablero.perdido() else "Ganaste")
            break
