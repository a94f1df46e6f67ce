"""PacMan in colour. A direction key only turns the hero, and an enemy spends a turn turning too."""

import random

LEVEL = (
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
)
MOVES = {"W": -1j, "D": 1, "S": 1j, "A": -1}
COLOURS = {"@": "\033[33m@\033[0m", "%": "\033[31m%\033[0m"}
azar = random.Random()


class Casilla:
    def __init__(self, kind):
        self._kind = kind

    def kind(self):
        return self._kind

    def change(self, kind):
        self._kind = kind

    def __str__(self):
        return self._kind


class Protagonista:
    def __init__(self, x, y):
        self.start = self.at = complex(x, y)
        self.heading = MOVES["S"]

    def move(self, cells, key):
        if key in MOVES:
            self.heading = MOVES[key]
        elif cells[self.at + self.heading].kind() != "#":
            self.at += self.heading


class Enemigo:
    last = 0

    def __init__(self, x, y):
        self._number = Enemigo.last = Enemigo.last + 1
        self.start = self.at = complex(x, y)
        self.heading = MOVES["W"]

    def identificador(self):
        return self._number

    def move(self, cells, hero, others):
        taken = [other.at for other in others]
        ways = [w for w in MOVES.values() if cells[self.at + w].kind() != "#" and self.at + w not in taken]
        if self.heading in ways:
            self.at += self.heading
        elif ways:
            self.heading = azar.choice(ways)


class Tablero:
    def __init__(self):
        self.cells, self.enemies = {}, []
        for y, row in enumerate(LEVEL):
            for x, letter in enumerate(row):
                self.cells[complex(x, y)] = Casilla(letter if letter in "#." else " ")
                if letter == "@":
                    self.hero = Protagonista(x, y)
                elif letter == "%":
                    self.enemies.append(Enemigo(x, y))
        self.score, self.lives = 0, 2

    def won(self):
        return all(cell.kind() != "." for cell in self.cells.values())

    def lost(self):
        return self.lives == 0

    def caught(self):
        return any(enemy.at == self.hero.at for enemy in self.enemies)

    def advance(self, key):
        # The capture stays on the screen until the next key.
        if self.caught():
            for figure in [self.hero, *self.enemies]:
                figure.at = figure.start
        self.hero.move(self.cells, key)
        if self.cells[self.hero.at].kind() == ".":
            self.cells[self.hero.at].change(" ")
            self.score += 5
        for enemy in self.enemies:
            if not self.caught():
                enemy.move(self.cells, self.hero, self.enemies)
        if self.caught():
            self.lives -= 1

    def __str__(self):
        shown = {at: str(cell) for at, cell in self.cells.items()}
        shown[self.hero.at] = COLOURS["@"]
        shown.update({enemy.at: COLOURS["%"] for enemy in self.enemies})
        marks = list(shown.values())
        rows = ["  " + "".join(marks[i : i + 19]) for i in range(0, len(marks), 19)]
        return "\n".join(["=" * 23, f"score {self.score}   lives {self.lives}", *rows])


def main():
    board = Tablero()
    while not (board.won() or board.lost()):
        print(board)
        key = input("> ")
        if key == "Q":
            raise SystemExit(1)
        board.advance(key)
    print("You win" if board.won() else "Game over")


if __name__ == "__main__":
    main()
