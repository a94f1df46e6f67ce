"""The guards, against the real command's own server."""

import http.client
import json
import signal
from urllib.parse import urlsplit

import pytest

from desk.sitting import STYLE, Tab, copy_of, served
from fairmark.desk.server import DeskServer
from fairmark.desk.workspace import Workspace
from fairmark.model.errors import CourseError


@pytest.fixture(scope="module")
def desk(graded, tmp_path_factory):
    out = copy_of(graded, tmp_path_factory.mktemp("served")) / "out"
    with served(out) as (_, address):
        yield out, urlsplit(address)


def send(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(address.netloc)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("POST" if body else "GET", path, body and json.dumps(body), named)
    response = connection.getresponse()
    data = response.read()
    connection.close()
    return response, data


def full_marks(address):
    about = json.loads(send(address, f"{address.path}class")[1])
    command = {"do": "full", "checks": [STYLE]}
    seen = {"edition": about["edition"], "seen": about["seen"]}
    return {**seen, "student": about["students"][0]["handle"], "command": command}


def test_it_listens_on_loopback_only_with_a_new_token_each_time(desk):
    server = DeskServer(Workspace(desk[0], "ann"))
    with server._socket as listening:
        assert listening.getsockname()[0] == desk[1].hostname == "127.0.0.1"
    assert len(desk[1].path) > 30 and urlsplit(server.address).path != desk[1].path
    with pytest.raises(CourseError, match=f"--port {desk[1].port} cannot be used"):
        DeskServer(Workspace(desk[0], "ann"), desk[1].port)


def test_no_token_another_origin_and_another_host_are_refused(desk):
    out, address = desk
    change = full_marks(address)
    for prefix, headers in (
        ("/", {}),
        (address.path[:-2] + "/", {}),
        ("/%C3%A9/", {}),
        (address.path, {"Host": f"desk.example:{address.port}"}),
        (address.path, {"Host": f"localhost:{address.port}"}),
        (address.path, {"Origin": "https://desk.example"}),
        (address.path, {"Origin": f"http://127.0.0.1:{address.port - 1}"}),
        (address.path, {"Origin": "null"}),
        (address.path, {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "script"}),
    ):
        for path, body in (("", None), ("class", None), ("page/desk.js", None), ("change", change)):
            response, data = send(address, prefix + path, body, **headers)
            assert (response.status, b"Adams" in data) == (403, False), (prefix, path, headers)
    assert list((out.parent / "marks").glob("*.jsonl")) == []
    assert send(address, f"{address.path}class", Origin=f"http://{address.netloc}")[0].status == 200


def test_it_serves_nothing_outside_its_folders(desk):
    out, address = desk
    tab = Tab(out).open("bbrown")
    base = f"student/{tab.student['handle']}/file"
    for path in (
        "page/../server.py",
        "page/..%2Fserver.py",
        "page/..%5Cserver.py",
        "../roster.csv",
        "results.json",
        f"{base}/..%2F..%2Froster.csv/content",
        f"{base}/9/content",
    ):
        assert send(address, address.path + path)[0].status in (400, 404), path
    stored = out / "desk" / tab.student["files"][0]["digest"]
    stored.unlink()
    stored.symlink_to(out.parent / "roster.csv")
    assert b"Ann Adams" not in send(address, f"{address.path}{base}/0/content")[1]
    listing = out / "desk" / f"{tab.desk.student(tab.student['handle']).work}.list"
    listing.write_text(json.dumps({"lab.py": "../../roster.csv"}))
    assert b"Ann Adams" not in send(address, f"{address.path}{base}/0/content")[1]


def test_a_students_file_is_never_sent_as_a_page(desk):
    out, address = desk
    tab = Tab(out).open("aadams")
    base = f"{address.path}student/{tab.student['handle']}/file"
    for name in ("page.html", "plot.svg", "report.pdf"):
        headers = send(address, f"{base}/{tab.file(name)}/content")[0].headers
        assert headers["Content-Security-Policy"].startswith("sandbox; default-src 'none';")
        assert (headers["Content-Disposition"], headers["X-Content-Type-Options"]) == (
            "attachment",
            "nosniff",
        )
        assert headers["Content-Type"] == ("image/svg+xml" if "svg" in name else "application/octet-stream")
    assert b"cannot be drawn" in send(address, f"{base}/{tab.file('spoilt.pdf')}")[1]


def test_a_kill_loses_nothing_that_was_shown_as_saved(out):
    with served(out) as (process, address):
        address = urlsplit(address)
        assert send(address, f"{address.path}change", full_marks(address))[0].status == 200
        process.send_signal(signal.SIGKILL)
    assert Tab(out).open("aadams").do("comment", text="It goes on").criterion()["points"] == 4
