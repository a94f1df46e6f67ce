"""All the markers' files of one assignment, as one history.

No clock decides anything. An edit names those that it replaces, and whatever nothing replaces stands. So two
markers, or one on two machines, cannot overwrite each other: both of their edits stand.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fairmark.markers import marker_file
from fairmark.markers.entries import Action, Edit, Topic
from fairmark.model.errors import CourseError


class Entry(NamedTuple):
    edit: Edit
    action: Action
    path: Path
    line: int
    # How many actions had been read before this one.
    position: int

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def error(self, fix: str) -> CourseError:
        return CourseError(f"{self.place}: {fix}")


class _Read(NamedTuple):
    stamp: tuple[int, int]
    # Empty for another assignment's file.
    data: bytes


class Journal:
    def __init__(self, assignment: str, folders: Sequence[Path] = ()) -> None:
        self.assignment = assignment
        self._folders = [place for folder in folders for place in (folder, folder / assignment)]
        # It changes whenever the history is read anew, and not merely extended.
        self.edition = 0
        self._forget()

    def _forget(self) -> None:
        self.edition += 1
        self.actions: list[Action] = []
        self.undone: set[str] = set()
        self.cut_short: set[Path] = set()
        self._by_id: dict[str, Action] = {}
        self._files: dict[Path, _Read] = {}
        self._entries: dict[str, dict[Topic, list[Entry]]] = defaultdict(lambda: defaultdict(list))

    def refresh(self) -> None:
        """Reads what is new."""
        try:
            if not self._extend():
                self._forget()
                self._extend()
        except CourseError:
            self._forget()
            raise

    def _extend(self) -> bool:
        """False if a file was changed or removed, and not just added to."""
        found = (path for folder in self._folders for path in folder.glob(f"*{marker_file.ENDING}"))
        # The dot files are those that macOS and editors leave beside the real ones.
        paths = sorted({path for path in found if not path.name.startswith(".")})
        if self._files.keys() - paths:
            return False
        for path in paths:
            known = self._files.get(path, _Read((-1, -1), b""))
            try:
                status = path.stat()
                if (stamp := (status.st_size, status.st_mtime_ns)) == known.stamp:
                    continue
                raw = path.read_bytes()
            except OSError as error:
                raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
            data = marker_file.whole_part(raw)
            if not data.startswith(known.data):
                return False
            self.cut_short.discard(path)
            if not marker_file.is_about(path, data, self.assignment):
                data = b""
            elif len(data) < len(raw):
                self.cut_short.add(path)
            for line, action in marker_file.read_actions(path, data, len(known.data)):
                self._add(action, path, line)
            self._files[path] = _Read(stamp, data)
        return True

    def _add(self, action: Action, path: Path, line: int) -> None:
        if known := self._by_id.get(action.id):
            # A marker may send their file again, under another name.
            if known != action:
                raise CourseError(
                    f"{path}, line {line}: another line with the id '{action.id}' says something else. "
                    "Keep one of them."
                )
            return
        for edit in action.edits:
            self._entries[edit.student][edit.topic].append(Entry(edit, action, path, line, len(self.actions)))
        if action.undoes:
            self.undone.add(action.undoes)
        self._by_id[action.id] = action
        self.actions.append(action)

    def action(self, id: str) -> Action | None:
        return self._by_id.get(id)

    def students(self) -> list[str]:
        return list(self._entries)

    def topics(self, names: Iterable[str], kind: str = "") -> list[Topic]:
        """`names` are all that one student is called, here and below."""
        found = (topic for name in names for topic in self._entries.get(name, ()))
        return list(dict.fromkeys(topic for topic in found if not kind or topic[0] == kind))

    def history(self, names: Iterable[str], topic: Topic) -> Iterator[Entry]:
        for name in names:
            if name in self._entries:
                yield from self._entries[name].get(topic, ())

    def standing(self, names: Iterable[str], topic: Topic) -> tuple[list[Entry], set[str]]:
        """The entries that stand, and the ids of all that was replaced."""
        live = [entry for entry in self.history(names, topic) if entry.action.id not in self.undone]
        replaced = {id for entry in live for id in entry.edit.replaces}
        return [entry for entry in live if entry.action.id not in replaced], replaced
