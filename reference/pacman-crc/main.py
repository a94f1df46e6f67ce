"""Play PacMan: `main.py [MAZE FILE]`. Each line typed is one tick: W, A, S or D steers, and Q quits."""

import sys
from pathlib import Path

from laberinto import Laberinto
from plano import CLASICO, Plano
from posicion import Direccion

TECLAS = dict(zip("WASD", Direccion, strict=True))


def lee_plano(argumentos: list[str]) -> Plano:
    if not argumentos:
        return Plano(CLASICO)
    try:
        return Plano(Path(argumentos[0]).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        sys.exit(f"No se puede jugar en {argumentos[0]}: {error}.")


def juega(laberinto: Laberinto) -> None:
    print(laberinto, end="\n\n")
    while not laberinto.terminado and (linea := sys.stdin.readline()):
        tecla = linea.strip()[:1].upper()
        if tecla == "Q":
            break
        laberinto.tic(TECLAS.get(tecla))
        print(laberinto, end="\n\n")
    print("Fin del juego.")


if __name__ == "__main__":
    laberinto = Laberinto(lee_plano(sys.argv[1:]))
    if sys.stdin.isatty():
        print("Cada línea es un turno. W, A, S, D: girar. Línea vacía: seguir. Q: salir.\n")
    juega(laberinto)
