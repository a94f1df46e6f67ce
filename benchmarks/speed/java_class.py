"""The Java workload: Battleship P3's 24 files, 175 JUnit tests, and a class with no two submissions alike.

fairmark and the peer run the same test files.
"""

import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import Template

from benchmarks import plain_junit

from fairmark.model.files import read_tree, write_tree

NAME = "battleship"
_ROOT = Path(__file__).resolve().parents[2]
_SOLUTION = _ROOT / "submissions" / "battleship-p3" / "student-20-java-independent"
_TEMPLATES = Path(__file__).parent / "battleship"
_AIRCRAFT = ("Bomber", "Fighter", "Transport")
# One submission in three has one of these mistakes. All compile, since the peer would lose whole classes.
_MISTAKES = (
    ("model/Board.java", b"seen.add(c.copy())", b"seen.add(c)"),
    ("model/Board.java", b"size > MAX_BOARD_SIZE", b"size >= MAX_BOARD_SIZE"),
    ("model/Craft.java", b"this.position = position.copy()", b"this.position = position"),
    ("model/Coordinate.java", b"component >= components.length", b"component > components.length"),
    ("model/Board.java", b"seen.addAll(getNeighborhood(target));", b""),
    ("model/Craft.java", b'"\\n" + rows + edge', b'"\\n" + rows + edge + "\\n"'),
)


def build(folder: Path, count: int) -> None:
    """Writes folder/course and folder/class."""
    write_tree(folder / "course" / "reference" / NAME, read_tree(_SOLUTION))
    write_tree(
        folder / "course" / "graders" / NAME, {"assignment.toml": b'title = "Battleship"\n', **_tests()}
    )
    for number in range(count):
        write_tree(folder / "class" / f"student-{number:04}", _submission(number))


def run_peer(folder: Path, jobs: int) -> dict[str, float]:
    """Each submission's score by its id."""

    def score(submission: Path) -> float:
        run = plain_junit.run(
            sorted(submission.rglob("*.java")), submission.parents[1] / "course/graders" / NAME
        )
        return run.total - len(run.failures)

    submissions = sorted((folder.resolve() / "class").iterdir())
    with ThreadPoolExecutor(jobs) as pool:
        return dict(zip((path.name for path in submissions), pool.map(score, submissions), strict=True))


def _tests() -> dict[str, bytes]:
    crafts = runpy.run_path(str(_ROOT / "graders" / "battleship-p3" / "shapes.py"))
    files = {f"{topic}{n}D": _filled(topic, n) for topic in ("Coordinate", "Board") for n in (2, 3)}
    for kind, symbol in crafts["SYMBOLS"].items():
        shape = str(crafts["shape"](kind)).replace("[", "{").replace("]", "}")
        files[kind] = _filled("Craft", 3 if kind in _AIRCRAFT else 2, kind=kind, symbol=symbol, shape=shape)
    return {f"model/{name}Test.java": text for name, text in files.items()}


def _filled(topic: str, dimensions: int, **values: str) -> bytes:
    """A 3D test is its 2D twin, played in layer 3."""
    template = Template((_TEMPLATES / f"{topic}Test.java.in").read_text("utf-8"))
    return template.substitute(values, n=dimensions, z=", 3" if dimensions == 3 else "").encode()


def _submission(number: int) -> dict[str, bytes]:
    files = dict(read_tree(_SOLUTION))
    if number % 3 == 0:
        path, old, new = _MISTAKES[number // 3 % len(_MISTAKES)]
        assert old in files[path], f"{path} no longer holds {old!r}"
        files[path] = files[path].replace(old, new)
    # No file, and no compiled class, is the same in two submissions.
    own = b"    private static int student%d;\n}\n" % number
    return {
        path: source.rstrip()[:-1] + (b";" + own if b" enum " in source else own)
        for path, source in files.items()
    }
