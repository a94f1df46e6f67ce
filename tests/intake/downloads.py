"""Builds small downloads and archives."""

import io
import tarfile
import zipfile
from pathlib import Path

from fairmark.intake import Contents, find_handins
from fairmark.model.files import write_tree

CODE = b"print(1)\n"
OTHER = b"print(2)\n"


def zipped(files: dict, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def tarred(files: dict, compression: str = "") -> bytes:
    """A value that is a TarInfo is added as it is."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            if isinstance(data, tarfile.TarInfo):
                data.name = name
                archive.addfile(data)
            else:
                info = tarfile.TarInfo(name)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return stream.getvalue()


class Found:
    """A download, read to the end."""

    def __init__(self, path: Path, **options) -> None:
        with find_handins(path, **options) as download:
            self.layout = download.layout
            self.warnings = "\n".join(download.warnings)
            self.handins = {handin.id: handin for handin in download.handins}
            self.contents = {handin.id: handin.load() for handin in download.handins}
            # The files of each version, by its label.
            self.versions = {h.id: {v.label: v.load().files for v in h.versions} for h in download.handins}
        self.files = {student: contents.files for student, contents in self.contents.items()}


def found_in(tmp_path: Path, files: dict, **options) -> Found:
    write_tree(tmp_path / "class", files)
    return Found(tmp_path / "class", **options)


def notes(contents: Contents) -> str:
    return " ".join(map(str, contents.notes))
