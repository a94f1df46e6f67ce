"""Chooses the folder that a student's code runs in, and lays the provided files where it will look."""

import posixpath
import re
from collections.abc import Collection, Iterable

from fairmark.languages.finding.folders import leading_to
from fairmark.model.files import Files

# As in os.path.join("..", "data") and Path("..") / "data".
_JOINT = re.compile(rb"""["']\)?[ \t]*[,/][ \t]*["']""")
_LITERAL = re.compile(rb""""([^"\n]{1,200})"|'([^'\n]{1,200})'""")
_MOST_LITERALS = 2000


def choose(usual: str, home: str, sources: Iterable[bytes], data: Collection[str]) -> str:
    """Of the folders down to `home`, the one from which most paths in the code lead to `data` files."""
    folders = list(dict.fromkeys([usual, *reversed(leading_to(home))]))
    if len(folders) == 1 or not data:
        return usual
    found = {*data, *(folder[:-1] for path in data for folder in leading_to(path) if folder not in folders)}
    # A list of names looks like the parts of a path, so each is tried both ways.
    texts = (text for source in sources for text in (source, _JOINT.sub(b"/", source)))
    literals = {
        (double or single).decode(errors="replace") for t in texts for double, single in _LITERAL.findall(t)
    }
    names = {posixpath.basename(path) for path in found}
    paths = [
        path
        for path in (text.replace("\\", "/") for text in sorted(literals))
        if not names.isdisjoint(path.split("/"))
    ]

    def reach(folder: str) -> int:
        return sum(len(path) for path in paths[:_MOST_LITERALS] if posixpath.normpath(folder + path) in found)

    return max(folders, key=reach)


def with_provided(files: Files, provided: Files) -> Files:
    """A student's file or folder gives way if it has a provided one's name, or would hide it."""
    folders = {folder[:-1] for path in provided for folder in leading_to(path)}
    shadows = tuple(f"{stem}/" for path in provided for stem in (path, path.removesuffix(".py")))
    kept = {
        path: data for path, data in files.items() if path not in folders and not path.startswith(shadows)
    }
    return {**kept, **provided}
