"""A small graded class, and a marker who works on it as the page does."""

import io
import shutil
import subprocess
import sys
from contextlib import contextmanager

from PIL import Image

from fairmark.desk.server import application
from fairmark.desk.workspace import Workspace
from harness import ROOT, fairmark, records, write_files

HOST = "127.0.0.1:8000"
STYLE, REPORT = "manual::style", "manual::report"
NAMES, REPEATED = "Names hide their meaning", "Repeated code"
RIGHT = "def double(n):\n    return 2 * n\n"
WRONG = "def double(n):\n    return 2 + n\n"
SCRIPT = "<script>document.title = parent.document.title = 'ran'; alert('ran')</script>"
SCRIPTED_PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.alert('ran'))>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R 3 0 R]/Count 2>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 48>> stream
BT /F 28 Tf 70 750 Td (How doubling works) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


def picture():
    stream = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(stream, "PNG")
    return stream.getvalue()


COURSE = {
    "graders/lab/assignment.toml": f"""
        title = "Doubling"
        [manual.style]
        points = 4
        items = [{{ title = "{NAMES}", points = -1 }}, {{ title = "{REPEATED}", points = -0.5 }}]
        [manual.report]
        points = 4
        group = "writing"
        items = [{{ title = "Says what it does", points = 3 }}, {{ title = "Says why", points = 1 }}]
        [groups.writing]
        weight = 2
    """,
    "graders/lab/test_lab.py": "from lab import double\n\ndef test_double():\n    assert double(5) == 10\n",
    "reference/lab/lab.py": RIGHT,
    "roster.csv": """\
        id,name,section
        aadams,Ann Adams,North
        bbrown,Bo Brown,North
        cchen,Cy Chen,South
        ddiaz,Di Diaz,South
        eevans,Ed Evans,South
    """,
    "class/aadams/lab.py": f"# By Ann Adams (aadams) {SCRIPT}\n{RIGHT}",
    "class/aadams/report.pdf": SCRIPTED_PDF,
    "class/aadams/spoilt.pdf": b"%PDF-1.4 and no more",
    "class/aadams/page.html": f"<h1>Mine</h1>{SCRIPT}",
    "class/aadams/plot.svg": f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{SCRIPT}</svg>',
    "class/aadams/shot.png": picture(),
    "class/bbrown/lab.py": WRONG,
    "class/cchen/lab.py": f"# Only in the south\n{WRONG}",
    "class/ddiaz/v1/lab.py": WRONG,
    "class/ddiaz/v2/lab.py": RIGHT,
}


def try_to_grade(course):
    return fairmark("grade", "lab", "class", "--out", "out", "--roster", "roster.csv", "-j1", cwd=course)


def grade(course):
    done = try_to_grade(course)
    assert done.returncode == 0, done.stdout + done.stderr
    return records(course / "out")


def graded_course(folder):
    grade(write_files(folder, COURSE))
    return folder


def copy_of(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course")


class Tab:
    """One browser tab, without the browser."""

    def __init__(self, out, marker="ann", section=None, desk=None):
        self.desk = desk or Workspace(out, marker, section)
        self._client = application(self.desk, HOST, "token").test_client()
        self.about = self.get("class").json
        self.handles = {student.id: handle for handle, student in self.desk.graded.students.items()}

    def get(self, path):
        return self._client.get(f"http://{HOST}/token/{path}")

    def post(self, **body):
        return self._client.post(f"http://{HOST}/token/change", **body)

    def open(self, student, query=""):
        return self._take(self.get(f"student/{self.handles[student]}{query}"))

    def attempt(self, do, why="", **command):
        seen = {"edition": self.news["edition"], "seen": self.news["seen"], "student": self.student["handle"]}
        return self.post(json={**seen, "command": {"do": do, **command}, "why": why})

    def do(self, do, **command):
        return self._take(self.attempt(do, **command))

    def undo(self):
        return self.do("undo", action=self.news["undo"]["id"])

    def _take(self, response):
        assert response.status_code == 200, response.text
        self.news, self.student = response.json, response.json["student"]
        return self

    def criterion(self, check=STYLE):
        return next(each for each in self.student["rubric"] if each["check"] == check)

    def file(self, path):
        return [file["path"] for file in self.student["files"]].index(path)

    def progress(self):
        found = {each["handle"]: each["progress"] for each in self.get("class").json["students"]}
        return {student: found[handle] for student, handle in self.handles.items()}


@contextmanager
def served(out, *options):
    """The real command. Gives its process and its address."""
    command = [sys.executable, ROOT / "cli.py", "mark", out, "--no-browser", "--as", "ann", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.terminate()
