"""Who each row of a sheet is about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fairmark.model.results import Student
from fairmark.sheets.sheet import Sheet, plain

# Headings in English, Spanish and Catalan, as `plain` spells them. The first kind present gives the id.
_ID_HEADINGS = {
    "id": {"id", "studentid", "submission", "submissionid", "folder"},
    "login": {"login", "username", "user", "userid", "sisloginid", "usuario", "nombredeusuario"}
    | {"usuari", "nomdusuari", "netid", "loginid"},
    "github": {"github", "githubusername", "githublogin"},
    "sid": {"sid", "sisuserid", "idnumber", "studentnumber", "numerodeid", "numeroid", "dni", "nia", "niu"}
    | {"studentno", "studentidnumber", "orgdefinedid"},
    "email": {"email", "emailaddress", "mail", "correo", "correoelectronico", "direcciondecorreo", "correu"}
    | {"correuelectronic", "adrecaelectronica", "adrecadecorreuelectronic"},
    "moodle": {"identifier", "identificador", "moodleid"},
    "canvas": {"canvasid"},
}
_STUDENT = {"student", "alumno", "alumne", "estudiante", "estudiant"}
_FULL_NAME = {"name", "fullname", "studentname", "nombrecompleto", "nomcomplet", "nombre", "nom"}
_GIVEN_NAME = {"firstname", "givenname", "forename"}
_SURNAME = {"lastname", "surname", "familyname", "apellido", "apellidos", "cognom", "cognoms"}
_IDENTIFYING = set().union(*_ID_HEADINGS.values(), _STUDENT, _FULL_NAME)
# `Project team` and `Team name` head teams, but `Team project` heads marks.
_BEFORE, _AFTER = r"(project|lab|assignment|nombre|nom|numero|num|del?|\d)*", r"(name|id|no|nr|num|number)?"
_TEAM = re.compile(rf"{_BEFORE}(team|pair|equipo|pareja|equip|parella){_AFTER}")
_PARTNER = re.compile(
    rf"{_BEFORE}(partner|teammate|companer[oa]|companya|workedwith)s?\d?{_AFTER}(email|login|username)?"
)
_GROUP = re.compile(rf"{_BEFORE}(groups?|grupo|grup){_AFTER}")
_SECTION = re.compile(rf"{_BEFORE}(section|seccion|seccio|class|tutorial|turno|torn){_AFTER}|lab")
PERSONAL_HEADINGS = _IDENTIFYING | _GIVEN_NAME | _SURNAME | {"team", "pair", "group", "groupname", "section"}

_NO_VALUE = re.compile(r"|[-–—?]+|#?n/a|null|none", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((grand |sub|class )?(totals?|average)( students)?|mean|median|count|suma?|media|promedio|mitjana"
    r"|points possible|muted|manual posting)(:.*)?",
    re.IGNORECASE,
)
_FAILED_FORMULA = re.compile(r"#[¡¿]?(REF|VALUE|VALOR|DIV/0|NAME|NOMBRE|NUM|NULL|ERROR|SPILL)[!?]")
_COUNT = re.compile(r"(\d{1,4})( \w+)?|\d+[.,]\d+|=.*")


@dataclass(frozen=True)
class Person:
    row: int
    id: str
    name: str
    # By kind: id, login, github, sid, email, moodle, canvas.
    ids: Mapping[str, str]
    team: str = ""
    # A team, or a whole teaching group: the heading does not say.
    group: str = ""
    section: str = ""
    # A totals row, or one set aside with #. It counts only if a hand-in really has that id.
    aside: bool = False

    def as_student(self) -> Student:
        # Moodle numbers its students anew in each assignment, and Canvas's numbers are its own.
        ids = tuple(
            f"canvas:{v}" if kind == "canvas" else v for kind, v in self.ids.items() if kind != "moodle"
        )
        section = self.section or (self.group if self.team else "")
        return Student(self.id if ids else self.name or self.id, self.name, section, ids)


def names_people(headings: Sequence[str]) -> int:
    """An id counts double: `Student` may be a role, and `Name:` a label above the table."""
    spellings = {plain(heading) for heading in headings if not heading.endswith(":")}
    if not spellings & (_IDENTIFYING | _SURNAME):
        return 0
    return sum(map(is_personal, spellings)) + len(spellings & _IDENTIFYING - _STUDENT - _FULL_NAME)


def is_personal(spelling: str) -> bool:
    """Whether a column says who a student is, or with whom they work."""
    kinds = (_TEAM, _PARTNER, _GROUP, _SECTION)
    return spelling in PERSONAL_HEADINGS or any(kind.fullmatch(spelling) for kind in kinds)


def team_columns(sheet: Sheet) -> list[int]:
    return _columns_like(sheet, _TEAM)


def partner_columns(sheet: Sheet) -> list[int]:
    return _columns_like(sheet, _PARTNER)


def is_blank(cell: str) -> bool:
    return bool(_NO_VALUE.fullmatch(cell))


def is_canvas(headings: Sequence[str]) -> bool:
    spellings = set(map(plain, headings))
    return {"id", "section"} <= spellings and bool({"student", "lastname"} & spellings)


def id_column(sheet: Sheet) -> int | None:
    """Where any id may be written."""
    return next(
        (column for kind, column in _id_columns(sheet).items() if kind not in ("moodle", "canvas")), None
    )


def name_column(sheet: Sheet) -> int | None:
    return sheet.column(_FULL_NAME)


def read_people(sheet: Sheet) -> Iterator[Person]:
    """A row that names nobody gives a person whose id is empty."""
    columns = _id_columns(sheet)
    student, full, given, surname = map(sheet.column, (_STUDENT, _FULL_NAME, _GIVEN_NAME, _SURNAME))
    grouping = [next(iter(_columns_like(sheet, kind)), None) for kind in (_TEAM, _GROUP, _SECTION)]
    _refuse_second_header(sheet)
    for row in sheet.rows():
        ids = {kind: value for kind, column in columns.items() if (value := _id(sheet, row, column))}
        if "moodle" in ids and (number := re.fullmatch(r"\D*?(\d+)", ids["moodle"])):
            ids["moodle"] = number[1]
        elif "moodle" in ids:
            ids = {"id": ids.pop("moodle")} | ids
        parts = _value(sheet, row, given if given is not None else full), _value(sheet, row, surname)
        name = " ".join(" ".join(parts).split()) or _value(sheet, row, student)
        own_id = next(iter(ids.values()), name)
        if own_id.startswith("#"):
            yield Person(row, own_id, "", {"id": own_id}, aside=True)
        else:
            team, group, section = (_value(sheet, row, column) for column in grouping)
            aside = _is_summary(sheet, row, [*ids.values(), name]) or name == "Student, Test"
            yield Person(row, own_id, name, ids, team, group, section, aside)


def ids_above_header(sheet: Sheet) -> dict[int, str]:
    """By row. Such rows pass for titles, but sorting or pasting can leave a student there."""
    column = next(iter(_id_columns(sheet).values()), None)
    return {row: text for row in range(sheet.header_row) if (text := sheet.cell(row, column))}


def _is_summary(sheet: Sheet, row: int, identity: list[str]) -> bool:
    """Sum and Count are surnames too, but a totals row has no id or name beside its label."""
    others = [text for text in identity if text and not _SUMMARY.fullmatch(text)]
    if not any(_SUMMARY.fullmatch(text) for text in (*identity, sheet.cell(row, 0))):
        return False
    counts = (_COUNT.fullmatch(_without_label(text)) for text in others)
    return all(count and int(count[1] or 0) <= len(sheet.grid) for count in counts)


def _without_label(name: str) -> str:
    return " ".join(word for word in name.split() if not _SUMMARY.fullmatch(word))


def _refuse_second_header(sheet: Sheet) -> None:
    """Two sheets were pasted into one, and their columns differ."""
    known = set(sheet.spellings) - {""}
    filled = [row for row, cells in enumerate(sheet.grid) if any(cells)]
    for row, following in pairwise(filled):
        labels = (text.strip() for text in sheet.grid[row] if 1 < len(text) < 100 and not text[0].isdigit())
        spellings = {plain(text) for text in labels if not text.endswith(":")}
        if sheet.header_row in (row, following) or spellings.isdisjoint(_IDENTIFYING):
            continue
        shared = len(spellings & known)
        is_header = shared >= 2 or not spellings.isdisjoint(known & _IDENTIFYING - _STUDENT)
        differs = row < sheet.header_row or not sheet.repeats_header(sheet.filled(row))
        if is_header and differs and 2 * shared >= min(len(spellings), len(known)):
            fix = f"it is a header, and differs from the one in row {sheet.header_row + 1}."
            raise sheet.error(row, None, f"{fix} Give both parts the same columns, or a file each.")


def _columns_like(sheet: Sheet, kind: re.Pattern[str]) -> list[int]:
    return [column for column, spelling in enumerate(sheet.spellings) if kind.fullmatch(spelling)]


def _is_from_canvas(sheet: Sheet) -> bool:
    """A registrar's list may have the same headings, with the students' own numbers under ID."""
    top = [text for row in sheet.grid[sheet.header_row :][:4] for text in row]
    signs = re.compile(r"\s*(SIS (Login|User) ID|Points Possible|Current Score|.+ \(\d+\))\s*", re.IGNORECASE)
    return is_canvas(sheet.headings) and any(signs.fullmatch(text[:300]) for text in top)


def _id_columns(sheet: Sheet) -> dict[str, int]:
    """By kind, the best id first. A second column of one kind goes by its own heading."""
    columns: dict[str, int] = {}
    for kind, spellings in _ID_HEADINGS.items():
        for spelling in sorted(
            spellings.intersection(sheet.spellings), key=lambda text: (text != kind, text)
        ):
            column = sheet.column([spelling])
            assert column is not None
            columns[spelling if kind in columns else kind] = column
    if _is_from_canvas(sheet):
        columns["canvas"] = columns.pop("id")
    student = sheet.column(_STUDENT)
    return columns or ({} if student is None else {"id": student})


def _value(sheet: Sheet, row: int, column: int | None) -> str:
    cell = sheet.cell(row, column)
    if _FAILED_FORMULA.fullmatch(cell):
        raise sheet.error(row, column, f"its formula failed with {cell}. Correct it, or type the value.")
    return "" if is_blank(cell) else cell


def _id(sheet: Sheet, row: int, column: int | None) -> str:
    value = _value(sheet, row, column)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise sheet.error(
            row, column, f"the spreadsheet rounded this id to {value}. Format the column as text."
        )
    return re.sub(r"^(\d+)[.,]00?$", r"\1", value)
