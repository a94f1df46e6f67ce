"""The game. Type W, A, S or D and Enter to steer, Enter alone to keep going, and Q to quit.

Options: --perseguir (enemies chase), --panico (special dots), --huir (enemies flee during panic).
"""

import sys
from collections.abc import Iterator

from practicas.tablero import Tablero

LABERINTO = """\
###################
#@.......#........#
#.##.###.#.###.##.#
#o...............o#
#.##.#.#####.#.##.#
#....#%..#...#...%#
####.###.#.###.####
####.#.......#.####
####...#####...####
####.#.......#.####
####.###.#.###.####
#....#...#...#....#
#.##.#.#####.#.##.#
#o...............o#
#.##.###.#.###.##.#
#.....%..#........#
###################"""

OPCIONES = ("--perseguir", "--panico", "--huir")


def crear_tablero(opciones: list[str]) -> Tablero:
    dibujo = LABERINTO if "--panico" in opciones else LABERINTO.replace("o", ".")
    return Tablero(dibujo.splitlines(), "--perseguir" in opciones, "--huir" in opciones)


def teclas() -> Iterator[str]:
    """One key for each line typed, until Q or the end of the input."""
    for linea in sys.stdin:
        tecla = linea.strip()[:1].upper()
        if tecla == "Q":
            return
        yield tecla


def mostrar(tablero: Tablero) -> None:
    print(f"{tablero}\nPuntos: {tablero.get_puntos()}\nVidas: {tablero.get_vidas()}\n")


def jugar(tablero: Tablero) -> str:
    """Play to the end, and return the closing message."""
    mostrar(tablero)
    for tecla in teclas():
        tablero.siguiente_movimiento(tecla)
        if tablero.ha_perdido_vida() and not tablero.ha_perdido():
            print("Has perdido una vida.")
        mostrar(tablero)
        if tablero.ha_ganado():
            return "Has ganado."
        if tablero.ha_perdido():
            return "Has perdido."
    return "Fin del juego."


def main(opciones: list[str]) -> None:
    for opcion in opciones:
        if opcion not in OPCIONES:
            sys.exit(f"Opción desconocida: {opcion}. Las opciones son {', '.join(OPCIONES)}.")
    if sys.stdin.isatty():
        print("W, A, S o D e Intro para girar; Intro para seguir; Q para salir.\n")
    print(jugar(crear_tablero(opciones)))


if __name__ == "__main__":
    main(sys.argv[1:])
