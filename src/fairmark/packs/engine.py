"""This fairmark, packed to run elsewhere. It is in no package index, so a pack may have to bring it."""

import base64
import hashlib
import importlib.metadata
import io
import re
import tomllib
import zipfile
from collections.abc import Collection
from pathlib import Path

import fairmark
from fairmark.model.files import Files, read_tree

WHEEL = f"fairmark-{fairmark.__version__}-py3-none-any.whl"
_PACKAGE = Path(fairmark.__file__).resolve().parent
# Of the extra. An autograder verifies and shrinks generated cases, on an image that may have no time zones.
_FOR_AUTOGRADERS = ("hypothesis", "tzdata")
_NO_EXAMPLES = b"This copy of fairmark has no example assignments: they hold answers and hidden tests.\n"


def package_files() -> dict[str, bytes]:
    found = {path: data for path, data in read_tree(_PACKAGE).items() if not path.startswith("bundled/")}
    # Without this folder the package would take the folder around it for a checkout.
    found["bundled/graders/README"] = _NO_EXAMPLES
    return {f"fairmark/{path}": data for path, data in found.items()}


def requirements() -> list[str]:
    """Those of an autograder."""
    plain, extra = _dependencies()
    return plain + [line.partition(";")[0] for line in extra if line.startswith(_FOR_AUTOGRADERS)]


def _dependencies() -> tuple[list[str], list[str]]:
    """Those of a plain install, and those of the instructors' extra."""
    file = _PACKAGE.parent.parent / "pyproject.toml"
    if _PACKAGE.parent.name == "src" and file.is_file():
        project = tomllib.loads(file.read_text("utf-8"))["project"]
        return project["dependencies"], project["optional-dependencies"]["instructor"]
    lines = importlib.metadata.requires("fairmark") or []
    extra = [line for line in lines if re.search("extra == .instructor", line)]
    return [line for line in lines if "extra ==" not in line], extra


def wheel() -> bytes:
    """Written directly, since an installed fairmark has neither its build settings nor a build tool."""
    info = f"fairmark-{fairmark.__version__}.dist-info"
    metadata = ["Metadata-Version: 2.1", "Name: fairmark", f"Version: {fairmark.__version__}"]
    plain, extra = _dependencies()
    needed = plain + [f"{line.partition(';')[0]}; extra == 'instructor'" for line in extra]
    metadata += ["License: MIT", "Requires-Python: >=3.11", "Provides-Extra: instructor"]
    metadata += [f"Requires-Dist: {line}" for line in needed]
    texts = {
        "METADATA": metadata,
        "WHEEL": ["Wheel-Version: 1.0", "Generator: fairmark", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", "fairmark = fairmark.cli:main"],
    }
    files = package_files() | {f"{info}/{name}": _lines(lines) for name, lines in texts.items()}
    record = [f"{path},sha256={_hash(data)},{len(data)}" for path, data in files.items()]
    return zipped(files | {f"{info}/RECORD": _lines([*record, f"{info}/RECORD,,"])})


def zipped(files: Files, programs: Collection[str] = ()) -> bytes:
    """The same bytes for the same files, on any system."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system = 3
            entry.external_attr = (0o100755 if path in programs else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
