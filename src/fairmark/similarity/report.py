"""Writes similarity.csv and similarity.html."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import jinja2
import numpy as np

from fairmark.intake import Handin, find_handins, single_handin
from fairmark.languages import registry
from fairmark.model.assignment import Assignment
from fairmark.model.errors import CourseError
from fairmark.model.files import Files, read_tree, replacing
from fairmark.reports.pages import TEMPLATES
from fairmark.reports.visible import legible
from fairmark.similarity.cohort import Ranking, clusters, rank
from fairmark.similarity.passages import Block, Excerpt, blocks_of, passages
from fairmark.spreadsheet_cells import inert

PAGE, SHEET = "similarity.html", "similarity.csv"
THRESHOLD = 0.5
# The best few are listed whatever they score, to show what is normal in this class.
_LEAST_LISTED = 20
_MOST_ON_PAGE = 50
_ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Summary:
    page: Path
    threshold: float
    # How many pairs reach the threshold.
    alike: int
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Pair:
    first: str
    second: str
    score: float
    passages: list[tuple[Excerpt, Excerpt]]
    more_passages: int


def write_similarity(
    assignment: Assignment,
    handins: Sequence[Handin],
    out: Path,
    *,
    archives: Sequence[Path] = (),
    starters: Sequence[Path] = (),
    threshold: float = THRESHOLD,
    every_pair: bool = False,
) -> Summary:
    """Compare the hand-ins of a download that is still open."""
    with ExitStack() as opened:
        earlier, warnings = _earlier_years(assignment, archives, opened)
        given = list(_starter_code(assignment, starters))
        ranking = rank(handins, earlier, given, registry.known(assignment).values(), assignment.reference)
        warnings += ranking.warnings
        alike = ranking.count_from(threshold)
        sharing = int(np.count_nonzero(ranking.scores))
        listed = max(alike, min(_LEAST_LISTED, sharing))
        page = _template().render(
            title=assignment.title,
            current=len(handins),
            earlier=len(earlier),
            threshold=threshold,
            alike=alike,
            # Pairs in different languages score 0, which says nothing about what is normal.
            median=float(np.median(ranking.scores[:sharing])) if sharing else None,
            clusters=clusters(ranking, threshold),
            pairs=list(_shown_pairs(ranking, min(listed, _MOST_ON_PAGE))),
            warnings=warnings,
            sheet=SHEET,
        )
    with replacing(out / SHEET) as sheet, replacing(out / PAGE) as stream:
        sheet.writelines(_sheet(ranking, len(ranking.scores) if every_pair else listed))
        stream.write(page.encode("utf-8", "replace"))
    return Summary(out / PAGE, threshold, alike, tuple(warnings))


def _earlier_years(
    assignment: Assignment, archives: Sequence[Path], opened: ExitStack
) -> tuple[list[Handin], list[str]]:
    earlier: list[Handin] = []
    warnings: list[str] = []
    names = [path.resolve().name for path in archives]
    for number, (name, path) in enumerate(zip(names, archives, strict=True), 1):
        download = opened.enter_context(find_handins(path, expected_files=assignment.reference_paths))
        if not download.handins:
            raise CourseError(f"--archive {path} holds no submissions. It needs one for each student.")
        label = name if names.count(name) == 1 else f"{name}-{number}"
        earlier += [replace(each, id=f"{label}/{each.id}") for each in download.handins]
        warnings += [f"{label}: {each}" for each in download.warnings]
    return earlier, warnings


def _starter_code(assignment: Assignment, starters: Sequence[Path]) -> Iterator[Files]:
    yield from (read_tree(assignment.graders / "starter"), assignment.provided, assignment.drivers)
    for path in starters:
        contents = single_handin(path).load()
        if not any(registry.is_source(name, assignment) for name in contents.files):
            raise CourseError(f"--starter {path} holds no source file that can be read.")
        yield contents.files


def _shown_pairs(ranking: Ranking, count: int) -> Iterator[_Pair]:
    by_id = {each.id: each for each in ranking.handins}

    @lru_cache(maxsize=32)
    def blocks(student: str) -> list[Block]:
        return blocks_of(by_id[student].load().files, ranking.rarity)

    for first, second, score in ranking.pairs(count):
        yield _Pair(first.id, second.id, score, *passages(blocks(first.id), blocks(second.id)))


def _sheet(ranking: Ranking, count: int) -> Iterator[bytes]:
    cells = np.array([_cell(each.id) for each in ranking.handins], dtype=object)
    figures = np.array([f"{each / 10_000:.4f}\r\n" for each in range(10_001)], dtype=object)
    # As in grades.csv: Excel needs the byte order mark for accents, and scripts do better without.
    yield "a,b,score\r\n".encode("ascii" if "".join(cells).isascii() else "utf-8-sig")
    for start in range(0, count, _ROWS_AT_ONCE):
        part = slice(start, min(start + _ROWS_AT_ONCE, count))
        steps = np.rint(ranking.scores[part] * 10_000).astype(int)
        yield "".join(cells[ranking.first[part]] + cells[ranking.second[part]] + figures[steps]).encode()


def _cell(text: str) -> str:
    """Quoted if need be, with the comma that follows it."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator=",").writerow([inert(text)])
    return buffer.getvalue()


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["legible"] = legible
    return environment.get_template("similarity.html")
