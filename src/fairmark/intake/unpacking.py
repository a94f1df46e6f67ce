"""Reads one hand-in into memory: archives opened, junk dropped, limits enforced."""

import io
from collections.abc import Collection, Sequence
from contextlib import ExitStack

from fairmark.intake import limits, names
from fairmark.intake.archives import Allowance, open_archive
from fairmark.intake.model import Contents, Refusal, UnreadableArchive
from fairmark.intake.nodes import Node
from fairmark.intake.student_packs import without_packs
from fairmark.text import Text, say, shortened

_MOST_NOTES = 20


def unpack(nodes: Sequence[Node], expected_files: Collection[str], notes: Sequence[Text] = ()) -> Contents:
    """The contents of a hand-in whose top level is `nodes`. A folder without a name is opened in place."""
    # All that was handed in is text or a link, as the last note says.
    if notes and not nodes:
        return Contents(notes=tuple(notes[:-1]), problem=notes[-1])
    reader = _Reader(expected_files)
    try:
        files = reader.folder(nodes, "", 0)
        if not any(map(names.is_source, files)):
            disguised = {path for path, data in files.items() if names.is_disguised_archive(path, data)}
            if disguised:
                reader = _Reader(expected_files, disguised)
                files = reader.folder(nodes, "", 0)
        _refuse_file_and_folder_of_one_name(files)
    except Refusal as refusal:
        return Contents(problem=refusal.reason)
    except OSError as error:
        name = names.repaired(str(error.filename or "")).rpartition("/")[2]
        return Contents(problem=say("{name} could not be read: {cause}.", name=name, cause=error.strerror))
    notes = [*reader.unreadable, *notes, *reader.notes]
    if not any(map(names.is_source, files)):
        if reader.unreadable:
            return Contents(problem=reader.unreadable[0])
        if reader.saw_compiled:
            notes.append(say("Only compiled files were handed in. Hand in the source files."))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [
            say("{count} more notes like these are left out.", count=len(notes) - _MOST_NOTES)
        ]
    return Contents(dict(sorted(files.items())), tuple(notes))


class _Reader:
    def __init__(self, expected_files: Collection[str], disguised: Collection[str] = ()) -> None:
        self.disguised = disguised
        self.expected_names = {path.rpartition("/")[2] for path in expected_files}
        self.kept = Allowance(limits.KEPT_MB, limits.KEPT_FILES)
        self.packed = Allowance(limits.ARCHIVE_MB, limits.ARCHIVE_ENTRIES)
        self.notes: list[Text] = []
        self.unreadable: list[Text] = []
        self.saw_compiled = False

    def folder(self, nodes: Sequence[Node], prefix: str, nesting: int) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        archives: list[Node] = []
        environment = names.environment_parts([node.name for node in nodes])
        for node in without_packs(nodes):
            if names.is_junk(node.name) or node.name in environment:
                continue
            path = _checked_path(prefix, node)
            wanted = node.name in self.expected_names
            if node.kind == "folder":
                self._add(files, self.folder(node.children(), path + "/" if node.name else prefix, nesting))
            elif node.kind == "link":
                self.notes.append(say("{name} is a link, and was not followed.", name=path))
            elif node.kind == "special":
                self.notes.append(say("{name} is not an ordinary file, and was left out.", name=path))
            elif (names.is_archive(node.name) or path in self.disguised) and not wanted:
                archives.append(node)
            elif names.is_compiled(node.name) and not wanted:
                self.saw_compiled = True
            else:
                self._add(files, {path: self._keep(node, path)})
        return self._archives(archives, files, prefix, nesting) | files

    def _keep(self, node: Node, path: str) -> bytes:
        try:
            self.kept.spend(path, size=node.size, entries=1)
        except Refusal:
            raise Refusal(
                say(
                    "The hand-in passes the limit of {megabytes} MB or {files} files at {name}.",
                    megabytes=limits.KEPT_MB,
                    files=limits.KEPT_FILES,
                    name=path,
                )
            ) from None
        # One byte more than declared makes zipfile reach the end, where it checks the checksum.
        return node.read(node.size + 1)

    def _add(self, files: dict[str, bytes], more: dict[str, bytes]) -> None:
        for path in _clashes(files, more):
            self.notes.append(say("{name} is there twice; the later copy was used.", name=path))
        files |= more

    def _archives(
        self, archives: list[Node], loose: dict[str, bytes], prefix: str, nesting: int
    ) -> dict[str, bytes]:
        """Each archive is opened where it lies. Loose files win; two archives must agree on the code."""
        files: dict[str, bytes] = {}
        origins: dict[str, str] = {}
        for node in archives:
            inner = self._archive(node, prefix, nesting)
            if clashes := _clashes(loose, inner):
                self.notes.append(
                    say(
                        "{archive} holds another version of {name}; the one outside it was used.",
                        archive=node.name,
                        name=clashes[0],
                    )
                )
            for path in _clashes(files, inner):
                if names.is_source(path) and path not in loose:
                    raise Refusal(
                        say(
                            "{first} and {second} hold different versions of {name}.",
                            first=origins[path],
                            second=node.name,
                            name=path,
                        )
                    )
            self._add(files, {path: data for path, data in inner.items() if path not in loose})
            origins |= dict.fromkeys(inner, node.name)
        return files

    def _archive(self, node: Node, prefix: str, nesting: int) -> dict[str, bytes]:
        path = prefix + node.name
        if nesting >= limits.NESTING:
            raise Refusal(say("{name} lies inside {limit} other archives.", name=path, limit=limits.NESTING))
        self.packed.spend(path, size=node.size)
        try:
            with ExitStack() as resources:
                inner = open_archive(path, io.BytesIO(node.read(node.size + 1)), self.packed, resources)
                return self.folder(inner, prefix, nesting + 1)
        except UnreadableArchive as refusal:
            self.unreadable.append(refusal.reason)
            return {}


def _checked_path(prefix: str, node: Node) -> str:
    path = node.name if node.kind == "unsafe" else prefix + node.name
    if node.kind == "unsafe" and names.escapes(path):
        raise Refusal(say("The path {name} leads outside the hand-in.", name=shortened(path, 200)))
    if (
        node.kind == "unsafe"
        or path.count("/") >= limits.PATH_PARTS
        or len(path.encode()) > limits.PATH_BYTES
        or len(node.name.encode()) > limits.NAME_BYTES
    ):
        raise Refusal(say("The path {name} is too long.", name=shortened(path, 200)))
    return path


def _clashes(files: dict[str, bytes], more: dict[str, bytes]) -> list[str]:
    return [path for path, data in more.items() if files.get(path, data) != data]


def _refuse_file_and_folder_of_one_name(files: dict[str, bytes]) -> None:
    for path in files:
        while path := path.rpartition("/")[0]:
            if path in files:
                raise Refusal(say("{name} is both a file and a folder.", name=path))
