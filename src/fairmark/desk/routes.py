"""What the desk's page can ask for."""

from pathlib import Path

import flask
import msgspec

from fairmark.desk import class_view, commands, pdf_pages, student_files
from fairmark.desk.student_view import StudentView
from fairmark.desk.workspace import BadRequest, Workspace
from fairmark.reports.pages import TEMPLATES

_STATIC = Path(__file__).with_name("static")
# Named here, since Windows may have been told other types for these endings.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_MOST_PAGES = 500
_DESK_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def as_json(value: object, status: int = 200) -> flask.Response:
    return flask.Response(msgspec.json.encode(value), status, mimetype="application/json")


def _hides_names() -> bool:
    return "hide" in flask.request.args


def routes(desk: Workspace) -> flask.Blueprint:
    blueprint = flask.Blueprint("desk", __name__)
    own_files = {
        path.name: path for path in (*_STATIC.iterdir(), TEMPLATES / "base.css") if path.suffix in _TYPES
    }

    def view_of(handle: str) -> StudentView:
        return StudentView(desk, desk.student(handle), _hides_names())

    def file_of(handle: str, number: int) -> student_files.StoredFile:
        with desk.current():
            return student_files.stored(desk.graded, desk.student(handle), number)

    @blueprint.get("/", defaults={"name": "desk.html"})
    @blueprint.get("/page/<name>")
    def page(name: str) -> flask.Response:
        path = own_files.get(name) or flask.abort(404)
        headers = {"Content-Security-Policy": _DESK_POLICY}
        return flask.Response(path.read_bytes(), mimetype=_TYPES[path.suffix], headers=headers)

    @blueprint.get("/class")
    def whole_class() -> flask.Response:
        with desk.current():
            return as_json(class_view.whole_class(desk, _hides_names()))

    @blueprint.get("/comments")
    def comments() -> flask.Response:
        with desk.current():
            return as_json(class_view.earlier_comments(desk))

    @blueprint.get("/cause/<handle>")
    def cause(handle: str) -> flask.Response:
        with desk.current():
            return as_json([student.handle for student in desk.graded.by_cause.get(handle, ())])

    @blueprint.get("/student/<handle>")
    def student(handle: str) -> flask.Response:
        asked = flask.request.args
        with desk.current():
            news = class_view.news(desk, asked.get("edition", ""), max(asked.get("seen", 0, int), 0))
            return as_json(news | {"student": view_of(handle).whole()})

    @blueprint.post("/change")
    def change() -> flask.Response:
        try:
            request = msgspec.json.decode(flask.request.get_data(), type=commands.Request)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadRequest(f"The request is wrong: {error}.") from None
        with desk.writing():
            commands.carry_out(desk, request)
            news = class_view.news(desk, request.edition, request.seen)
            return as_json(news | {"student": view_of(request.student).whole()})

    @blueprint.get("/student/<handle>/report")
    def report(handle: str) -> flask.Response:
        with desk.current():
            view = view_of(handle)
        return flask.Response(view.report(), mimetype="text/html")

    @blueprint.get("/student/<handle>/file/<int:number>")
    def file(handle: str, number: int) -> flask.Response:
        found = file_of(handle, number)
        if found.ending == ".pdf":
            pages = pdf_pages.page_count(found.content())
            return as_json({"pages": min(pages, _MOST_PAGES), "morePages": pages > _MOST_PAGES})
        if found.ending in student_files.IMAGE_TYPES:
            return as_json({"isImage": True})
        with desk.current():
            view = view_of(handle)
        return as_json({"lines": view.listing(found)})

    @blueprint.get("/student/<handle>/file/<int:number>/page/<int:page>")
    def pdf_page(handle: str, number: int, page: int) -> flask.Response:
        return flask.Response(
            pdf_pages.page_picture(file_of(handle, number).content(), page), mimetype="image/png"
        )

    @blueprint.get("/student/<handle>/file/<int:number>/content")
    def content(handle: str, number: int) -> flask.Response:
        found = file_of(handle, number)
        kind = student_files.IMAGE_TYPES.get(found.ending, "application/octet-stream")
        return flask.Response(
            found.content(), content_type=kind, headers={"Content-Disposition": "attachment"}
        )

    return blueprint
