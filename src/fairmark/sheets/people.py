"""Who each row of a sheet is about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from fairmark.sheets.sheet import Sheet, plain

# Headings in English, Spanish and Catalan, as `plain` spells them. The first kind present gives the id.
_ID_HEADINGS = {
    "id": {"id", "studentid", "submission", "submissionid", "folder"},
    "login": {"login", "username", "user", "userid", "sisloginid", "usuario", "nombredeusuario"}
    | {"usuari", "nomdusuari", "netid"},
    "github": {"github", "githubusername", "githublogin"},
    "sid": {"sid", "sisuserid", "idnumber", "studentnumber", "numerodeid", "numeroid", "dni", "nia", "niu"},
    "email": {"email", "emailaddress", "mail", "correo", "correoelectronico", "direcciondecorreo", "correu"}
    | {"correuelectronic", "adrecaelectronica", "adrecadecorreuelectronic"},
    "moodle": {"identifier", "identificador", "moodleid"},
    "canvas": {"canvasid"},
}
_STUDENT = {"student", "alumno", "alumne", "estudiante", "estudiant"}
_FULL_NAME = {"name", "fullname", "studentname", "nombrecompleto", "nomcomplet", "nombre", "nom"}
_GIVEN_NAME = {"firstname", "givenname", "forename"}
_SURNAME = {"lastname", "surname", "familyname", "apellido", "apellidos", "cognom", "cognoms"}
_TEAM = {"team", "pair", "equipo", "pareja", "equip", "parella"}
_GROUP = {"group", "groupname", "grupo", "grup"}
_IDENTIFYING = set().union(*_ID_HEADINGS.values(), _STUDENT, _FULL_NAME)
PERSONAL_HEADINGS = _IDENTIFYING | _GIVEN_NAME | _SURNAME | _TEAM | _GROUP | {"section"}

_NO_VALUE = re.compile(r"|[-–—?]+|#?n/a|null|none", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|average|mean|count|sum|media|points possible|muted|manual posting)(:.*)?",
    re.IGNORECASE,
)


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
    # A totals row, or one set aside with #. It counts only if a hand-in really has that id.
    aside: bool = False


def names_people(headings: Sequence[str]) -> int:
    """An id counts double: `Student` may be a role, and `Name:` a label above the table."""
    spellings = {plain(heading) for heading in headings if not heading.endswith(":")}
    if not spellings & (_IDENTIFYING | _SURNAME):
        return 0
    return len(spellings & PERSONAL_HEADINGS) + len(spellings & _IDENTIFYING - _STUDENT - _FULL_NAME)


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
    student, full, given, surname, team, group = map(
        sheet.column, (_STUDENT, _FULL_NAME, _GIVEN_NAME, _SURNAME, _TEAM, _GROUP)
    )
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
            aside = any(_SUMMARY.fullmatch(label) for label in (own_id, name, sheet.cell(row, 0)))
            yield Person(row, own_id, name, ids, _value(sheet, row, team), _value(sheet, row, group), aside)


def _id_columns(sheet: Sheet) -> dict[str, int]:
    """By kind, the best id first. A second column of one kind goes by its own heading."""
    columns: dict[str, int] = {}
    present = list(map(plain, sheet.headings))
    for kind, spellings in _ID_HEADINGS.items():
        for spelling in sorted(spellings.intersection(present), key=lambda text: (text != kind, text)):
            column = sheet.column([spelling])
            assert column is not None
            columns[spelling if kind in columns else kind] = column
    if is_canvas(sheet.headings):
        columns["canvas"] = columns.pop("id")
    student = sheet.column(_STUDENT)
    return columns or ({} if student is None else {"id": student})


def _value(sheet: Sheet, row: int, column: int | None) -> str:
    cell = sheet.cell(row, column)
    return "" if is_blank(cell) else cell


def _id(sheet: Sheet, row: int, column: int | None) -> str:
    value = _value(sheet, row, column)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", value, re.IGNORECASE):
        raise sheet.error(
            row, column, f"the spreadsheet rounded this id to {value}. Format the column as text."
        )
    return re.sub(r"^(\d+)[.,]00?$", r"\1", value)
