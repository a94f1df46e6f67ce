"""Serves the desk to one person's browser, and to nothing else."""

import logging
import secrets
import socket
from functools import partial

import flask
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from fairmark.desk import pdf_pages
from fairmark.desk.routes import as_json, routes
from fairmark.desk.workspace import BadRequest, EditConflict, Workspace
from fairmark.model.errors import CourseError

LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 256 * 1024

# For all but the desk's own page: no script runs, nothing loads, and it belongs to no origin.
_INERT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_STATUSES = {BadRequest: 400, EditConflict: 409, pdf_pages.UnreadablePdf: 422, CourseError: 422, OSError: 507}


class DeskServer:
    """The token is a part of every address. A cookie would be sent to every other port of this machine."""

    def __init__(self, desk: Workspace, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise CourseError(f"--port {port} cannot be used: {error.strerror}. Choose another.") from None
        host, token = f"{LOOPBACK}:{self._socket.getsockname()[1]}", secrets.token_urlsafe(24)
        self._app = application(desk, host, token)
        self.address = f"http://{host}/{token}/"

    def run(self) -> None:
        """Until it is interrupted."""
        # It warns whenever a request waits for a thread, as the pages of a long PDF do.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        limit = _LARGEST_REQUEST
        create_server(self._app, sockets=[self._socket], threads=8, max_request_body_size=limit).run()


def application(desk: Workspace, host: str, token: str) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.before_request(partial(_refuse_strangers, host, token))
    app.after_request(_with_guards)
    app.register_blueprint(routes(desk), url_prefix=f"/{token}")
    app.register_error_handler(HTTPException, lambda error: _error(error.description, error.code))
    for kind, status in _STATUSES.items():
        app.register_error_handler(kind, partial(_error, status=status))
    return app


def _refuse_strangers(host: str, token: str) -> flask.Response | None:
    headers, given = flask.request.headers, flask.request.path.split("/")[1]
    if headers.get("Host") != host:
        return _error(f"The desk answers only as {host}.", 403)
    # Another page may link to the desk, as a terminal in a browser does, but may ask it for nothing.
    is_link = flask.request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not is_link
    if is_foreign or headers.get("Origin", f"http://{host}") != f"http://{host}":
        return _error("The desk answers only its own page.", 403)
    if not secrets.compare_digest(given.encode("utf-8", "replace"), token.encode()):
        return _error("Open the desk with the whole address that `fairmark mark` printed.", 403)
    return None


def _with_guards(response: flask.Response) -> flask.Response:
    response.headers.setdefault("Content-Security-Policy", _INERT_POLICY)
    response.headers.update(_HEADERS)
    return response


def _error(problem: object, status: int) -> flask.Response:
    return as_json({"error": str(problem).encode("utf-8", "replace").decode()}, status)
