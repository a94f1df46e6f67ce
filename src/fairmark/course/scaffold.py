"""Writes a new assignment from its language's template."""

import re
from pathlib import Path

from fairmark.languages import registry
from fairmark.model.errors import CourseError
from fairmark.model.files import read_tree, write_tree
from fairmark.model.spelling import suggestion

_GOLDEN_CASE = Path(__file__).with_name("template")
_GIT_FILES = {
    ".gitignore": [
        "# Students' work, names and marks stay out of git.",
        "/submissions/",
        "/marks/",
        "/out/",
        "/fairmark-demo/",
        "roster*",
        *(f"/*.{ending}" for ending in ("zip", "tgz", "tar.gz", "csv", "xlsx")),
        "__pycache__/",
    ],
    ".gitattributes": [
        "# Git must not convert the line ends of golden files and their inputs.",
        "expected_output/** -text",
        "fixtures/** -text",
    ],
}


def scaffold(course: Path, name: str, language: str = registry.DEFAULT) -> list[str]:
    """Returns the paths written. It never replaces a file."""
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise CourseError(
            f"'{name}' cannot name an assignment. Use letters, digits and hyphens, such as lab-1."
        )
    templates = registry.templates()
    if (folder := templates.get(language.lower().replace("++", "pp"))) is None:
        raise CourseError(
            f"There is no example in '{language}'. {suggestion(language, templates)} For any other language, "
            "start from rust or perl, and change the table [toolchains] of its assignment.toml."
        )
    template = {**read_tree(_GOLDEN_CASE), **read_tree(folder)}
    files = {path.replace("/", f"/{name}/", 1): data for path, data in sorted(template.items())}
    for top in {path.partition("/")[0] for path in files}:
        if any((course / top / name).glob("*")):
            raise CourseError(f"{course / top / name} exists already. Choose another name.")
    write_tree(course, {path: data.replace(b"@NAME@", name.encode()) for path, data in files.items()})
    (course / "submissions" / name).mkdir(parents=True, exist_ok=True)
    for file, lines in _GIT_FILES.items():
        _add_lines(course / file, lines)
    return [*files, f"submissions/{name}/"]


def _add_lines(path: Path, lines: list[str]) -> None:
    present = path.read_bytes() if path.exists() else b""
    if wanted := [line for line in lines if line.encode() not in present.splitlines()]:
        with path.open("ab") as stream:
            stream.write(b"\n" * bool(present) + "\n".join(wanted).encode() + b"\n")
