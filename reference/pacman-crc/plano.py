"""A maze as it is written in a text file."""

from posicion import Posicion

CLASICO = """\
###################
#@.......#........#
#.##.###.#.###.##.#
#o...............o#
#.##.#.#####.#.##.#
#....#%..#...#...%#
####.###.#.###.####
####.#.......#.####
####...#####...####
####.#...F...#.####
####.###.#.###.####
#....#...#...#....#
#.##.#.#####.#.##.#
#o...............o#
#.##.###.#.###.##.#
#.....%..#........#
###################
"""


class Plano:
    def __init__(self, texto: str) -> None:
        """Raises ValueError if nobody could play in this maze."""
        self.filas = [fila.strip() for fila in texto.strip().splitlines()]
        if extranos := set(texto) - set("#.o @%F\n"):
            raise ValueError(f"el símbolo {min(extranos)!r} no significa nada")
        if texto.count("@") != 1 or texto.count("F") > 1:
            raise ValueError("debe haber un solo @ y, como mucho, una F")
        # With nothing to eat, every step would clear a level.
        if "." not in texto and "o" not in texto:
            raise ValueError("debe haber alguna píldora")
        contorno = self.filas[0] + self.filas[-1] + "".join(fila[:1] + fila[-1:] for fila in self.filas)
        if len({len(fila) for fila in self.filas}) != 1 or set(contorno) != {"#"}:
            raise ValueError("debe ser un rectángulo rodeado de #")

    def lugares(self, simbolo: str) -> list[Posicion]:
        """Where the symbol is written, in reading order."""
        return [
            Posicion(fila, columna)
            for fila, texto in enumerate(self.filas)
            for columna, letra in enumerate(texto)
            if letra == simbolo
        ]
