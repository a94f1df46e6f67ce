"""Where the files of an archive go, when it was handed in beside other things."""

import re
from collections.abc import Callable, Collection, Iterable

from fairmark.intake import names
from fairmark.model.files import Files


def work_names(paths: Iterable[str], expected: Collection[str]) -> set[str]:
    return {names.last_part(path) for path in paths if names.may_be_work(path, expected)}


def named_files(files: Files, expected: Collection[str]) -> Callable[[str], bool]:
    """Whether a string in the code ends with a file's name, so that the code may open it."""
    code = _code(files, expected).decode(errors="replace")
    endings = set(re.findall(r"""(?<![\w.-])[\w.-]++(?=["'])""", code))
    return lambda name: "." in name and re.split(r"[^\w.-]", name)[-1] in endings


def _code(files: Files, expected: Collection[str]) -> bytes:
    return b"\n".join(data for path, data in files.items() if names.may_be_work(path, expected))


def placed(archive: str, inner: Files, beside: Files, expected: Collection[str]) -> Files:
    """In a folder of the archive's name, unless it is all of the work or a part that the rest needs.

    `inner` has the paths that the files would have if the archive were opened where it lies.
    """
    own, others = work_names(inner, expected), work_names(beside, expected)
    is_part = own.isdisjoint(others) and (
        not others or _uses(_code(beside, expected), own) or _uses(_code(inner, expected), others)
    )
    if is_part and all(beside.get(path, data) == data for path, data in inner.items()):
        return inner
    name = names.last_part(archive)
    prefix = archive.removesuffix(name)
    stem = names.without_archive_extension(name) if names.is_archive(name) else name + "-opened"
    folder = prefix + stem.strip(".") + "/" if stem.strip(".") else prefix + "archive/"
    wrapper = folder if all(path.startswith(folder) for path in inner) else prefix
    while any(f"{path}/".startswith(folder) for path in beside):
        folder = f"{folder[:-1]}-{name.rpartition('.')[2]}/"
    return {folder + path.removeprefix(wrapper): data for path, data in inner.items()}


def _uses(code: bytes, file_names: set[str]) -> bool:
    imports = b" ".join(re.findall(rb"^[ \t]*(?:from|import|# *include|use|mod)\b.*", code, re.MULTILINE))
    words = set(re.findall(r"\w+", imports.decode(errors="replace")))
    return any(name.partition(".")[0] in words for name in file_names)
