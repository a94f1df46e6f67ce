"""Puts a student's classes in the packages where the instructor's Java code looks for them.

An IDE adds `package src;`, or a student leaves the line out. Every line keeps its number.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fairmark.languages.finding.folders import folder_of
from fairmark.languages.java.source_file import PACKAGE, code_in

if TYPE_CHECKING:
    from fairmark.languages.java.sources import Source

_IMPORT = re.compile(r"\bimport\s+(static\s+)?([\w$.]+)\.([\w$]+|\*)\s*;")


def as_callers_see(
    sources: Sequence["Source"], callers: Sequence["Source"], reference: Collection[str]
) -> list["Source"]:
    """Unchanged, unless each of the student's packages has one place to go and no two classes then clash."""
    folders = {
        path[len(folder_of(path)) : -len(".java")]: folder_of(path)
        for path in reference
        if path.endswith(".java")
    }
    names = {source.name for source in sources}
    targets: dict[str, set[str]] = {}
    for source in sources:
        for caller in callers if source.stem in folders else ():
            if re.search(rf"(?<![\w$.]){re.escape(source.stem)}\b", caller.code):
                seen = _searched(caller, source.stem)
                if names.isdisjoint(f"{package}.{source.stem}".lstrip(".") for package in seen):
                    likely = [
                        p
                        for p in seen
                        if p and f"/{folders[source.stem]}".endswith(f"/{p.replace('.', '/')}/")
                    ]
                    targets.setdefault(source.package, set()).add(max(likely, key=len, default=seen[0]))
                else:
                    targets.setdefault(source.package, set()).add(source.package)
    moves = {package: min(found) for package, found in targets.items() if found != {package}}
    if not moves or any(len(found) > 1 for found in targets.values()):
        return list(sources)
    # No class in a package can use one outside any.
    for package in {source.package for source in sources} - targets.keys() if "" in moves.values() else ():
        moves[package] = ""
    moved = [_moved(source, moves, {s.stem for s in sources}) for source in sources]
    return moved if len({source.name for source in moved}) == len(names) else list(sources)


def _searched(caller: "Source", name: str) -> list[str]:
    imports = [(package, last) for static, package, last in _IMPORT.findall(caller.code) if not static]
    by_name = [package for package, last in imports if last == name]
    return by_name or [caller.package, *(package for package, last in imports if last == "*")]


def _moved(source: "Source", moves: dict[str, str], classes: Collection[str]) -> "Source":
    package = moves.get(source.package, source.package)
    old = "|".join(map(re.escape, sorted(filter(None, moves), key=len, reverse=True))) or "(?!)"
    mention = re.compile(
        rf"{PACKAGE.pattern}\s*;|(?P<imports>\bimport\s+(?:static\s+)?)?(?<![\w$.])(?P<old>{old})\."
        r"(?P<name>[\w$]+|\*)(?(imports)(?P<rest>[\w$.*]*\s*;))"
    )
    line = f"package {package};" if package else ""
    pieces, end = ["" if source.package else line], 0
    for found in mention.finditer(source.code):
        if found["old"] is None:
            words = line
        elif found["name"] != "*" and found["name"] not in classes:
            continue
        elif moves[found["old"]]:
            words = f"{found['imports'] or ''}{moves[found['old']]}.{found['name']}{found['rest'] or ''}"
        elif found["imports"] and "." in found["rest"]:
            # A member of a class cannot be imported from outside any package.
            return source
        else:
            words = "" if found["imports"] else found["name"]
        pieces += [
            source.text[end : found.start()],
            words + "\n" * (found[0].count("\n") - words.count("\n")),
        ]
        end = found.end()
    text = "".join(pieces) + source.text[end:]
    return replace(source, text=text, code=code_in(text), package=package)
