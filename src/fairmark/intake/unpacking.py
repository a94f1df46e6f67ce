"""Reads one hand-in into memory: archives of code opened, junk dropped, limits enforced."""

import io
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress

from fairmark.intake import limits, names
from fairmark.intake.archives import Allowance, open_archive
from fairmark.intake.environments import without_environment
from fairmark.intake.nodes import Node, file_names
from fairmark.intake.placing import named_files, placed, work_names
from fairmark.intake.student_packs import without_packs
from fairmark.intake.submodules import submodule_paths
from fairmark.model.handins import Contents, Refusal, UnreadableArchive
from fairmark.model.text import Text, say, shortened

_MOST_NOTES = 20


def unpack(nodes: Sequence[Node], expected_files: Collection[str], notes: Sequence[Text] = ()) -> Contents:
    """The contents of a hand-in whose top level is `nodes`. A folder without a name is opened in place."""
    reader = _Reader(expected_files)
    try:
        files = reader.tree(nodes, "", 0)
        if not work_names(files, expected_files):
            disguised = {path for path, data in files.items() if names.is_disguised_archive(path, data)}
            if disguised:
                reader = _Reader(expected_files, disguised)
                files = reader.tree(nodes, "", 0)
        _refuse_file_and_folder_of_one_name(files)
        passed_over = reader.passed_over(files)
    except Refusal as refusal:
        return Contents(problem=refusal.reason)
    except OSError as error:
        name = names.last_part(names.repaired(str(error.filename or "")))
        return Contents(problem=say("{name} could not be read: {cause}.", name=name, cause=error.strerror))
    notes = [*reader.unreadable.values(), *notes, *reader.notes]
    if not any(names.is_source(path, expected_files) for path in files):
        if reader.unreadable:
            return Contents(problem=notes[0])
        if reader.compiled:
            notes.append(say("Only compiled files were handed in. Hand in the source files."))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [
            say("{count} more notes like these are left out.", count=len(notes) - _MOST_NOTES)
        ]
    return Contents(dict(sorted(files.items())), tuple(notes), passed_over=passed_over)


class _Reader:
    def __init__(self, expected_files: Collection[str], disguised: Collection[str] = ()) -> None:
        self.disguised = disguised
        self.expected = tuple(expected_files)
        self.expected_names = set(map(names.last_part, expected_files))
        self.kept = Allowance(limits.KEPT_MB, limits.KEPT_FILES)
        self.packed = Allowance(limits.ARCHIVE_MB, limits.ARCHIVE_ENTRIES)
        self.notes: list[Text] = []
        self.unreadable: dict[str, Text] = {}
        self.compiled: list[str] = []
        # Links and nested repositories, whose files did not come with the hand-in.
        self._pointers: list[str] = []
        self._submodules: set[str] = set()
        self._dropped: dict[str, Node] = {}
        self._empty: list[str] = []
        self._archives = 0

    def passed_over(self, files: dict[str, bytes]) -> tuple[str, ...]:
        """Junk and empty folders are worth naming only when the work seems to be missing."""
        paths = [*self.unreadable, *self._pointers]
        paths += [path for path, data in files.items() if names.is_misnamed_source(path, data)]
        found, wanted = (
            {name.partition(".")[0].lower() for name in work_names(group, self.expected)}
            for group in (files, self.expected_names)
        )
        if not found or (wanted and found.isdisjoint(wanted)):
            paths += self.compiled * (not found) + self._empty * (not found)
            for path, node in self._dropped.items():
                with suppress(OSError):
                    inside = file_names(node.children())
                    if any(
                        name in self.expected_names if found else names.may_be_work(name, self.expected)
                        for name in inside
                    ):
                        paths.append(path + "/")
        return tuple(sorted(paths)[:_MOST_NOTES])

    def tree(self, nodes: Sequence[Node], prefix: str, nesting: int) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        archives: dict[str, Node] = {}
        self._folder(nodes, prefix, files, archives)
        with ExitStack() as resources:
            listed = {path: self._listed(path, node, nesting, resources) for path, node in archives.items()}
            opened = {
                path: self._inside(path, inner, nesting)
                for path, inner in listed.items()
                if any(names.may_hold_work(name, self.expected) for name in file_names(inner))
            }
            of_code = {path: inner for path, inner in opened.items() if work_names(inner, self.expected)}
            for path, inner in of_code.items():
                others = {
                    p: data for other in of_code.values() if other is not inner for p, data in other.items()
                }
                files |= placed(path, inner, others | files, self.expected)
            code_names, has_work = named_files(files, self.expected), bool(work_names(files, self.expected))
            for path, node in archives.items():
                is_named = code_names(node.name)
                if is_named or (has_work and path not in of_code and path not in self.unreadable):
                    files[path] = self._keep(node, path)
                    self.unreadable.pop(path, None)
                # An LMS takes no folders, so a folder of data may have been packed only for the upload.
                is_read = not is_named and any(map(code_names, file_names(listed[path])))
                if path not in of_code and (is_read or not has_work):
                    files = (opened.get(path) or self._inside(path, listed[path], nesting)) | files
        return files

    def _folder(
        self, nodes: Sequence[Node], prefix: str, files: dict[str, bytes], archives: dict[str, Node]
    ) -> None:
        self._submodules.update(prefix + path for path in submodule_paths(nodes))
        if not nodes and prefix:
            (self._pointers if prefix in self._submodules else self._empty).append(prefix)
        nodes, environment = without_environment(names.last_part(prefix[:-1]), nodes)
        self._dropped |= {prefix + node.name: node for node in environment}
        for node in without_packs(nodes):
            if names.is_junk(node.name):
                self._dropped[prefix + node.name] = node
                continue
            path = _checked_path(prefix, node)
            wanted = node.name in self.expected_names
            if node.kind == "folder":
                self._folder(node.children(), path + "/" if node.name else prefix, files, archives)
            elif node.kind == "link":
                self.notes.append(say("{name} is a link, and was not followed.", name=path))
                if wanted or names.may_hold_work(node.name, self.expected) or "." not in node.name:
                    self._pointers.append(path)
            elif node.kind == "special":
                self.notes.append(say("{name} is not an ordinary file, and was left out.", name=path))
            elif (names.is_archive(node.name) or path in self.disguised) and not wanted:
                archives[path] = node
            elif names.is_compiled(node.name) and not wanted:
                self.compiled.append(path)
            else:
                data = self._keep(node, path)
                if files.get(path, data) != data:
                    self.notes.append(say("{name} is there twice; the later copy was used.", name=path))
                files[path] = data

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

    def _listed(self, path: str, node: Node, nesting: int, resources: ExitStack) -> list[Node]:
        if nesting >= limits.NESTING:
            raise Refusal(say("{name} lies inside {limit} other archives.", name=path, limit=limits.NESTING))
        self.packed.spend(path, size=node.size)
        self._archives += 1
        if self._archives > limits.ARCHIVES:
            raise Refusal(say("The hand-in holds more than {limit} archives.", limit=limits.ARCHIVES))
        try:
            return open_archive(path, io.BytesIO(node.read(node.size + 1)), self.packed, resources)
        except UnreadableArchive as refusal:
            self.unreadable[path] = refusal.reason
            return []

    def _inside(self, path: str, nodes: list[Node], nesting: int) -> dict[str, bytes]:
        try:
            return self.tree(nodes, path.removesuffix(names.last_part(path)), nesting + 1)
        except UnreadableArchive as refusal:
            self.unreadable[path] = refusal.reason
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


def _refuse_file_and_folder_of_one_name(files: dict[str, bytes]) -> None:
    for path in files:
        while path := path.rpartition("/")[0]:
            if path in files:
                raise Refusal(say("{name} is both a file and a folder.", name=path))
