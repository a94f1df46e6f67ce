"""Reads a student's git history without letting the clone have any say in what git does.

git runs in an empty repository of ours that borrows only the clone's objects. The clone's config, hooks,
attributes and filters are never seen, so none of them can run a command.
"""

import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, Self

from fairmark.intake import limits
from fairmark.intake.archives import Allowance
from fairmark.intake.names import repaired
from fairmark.intake.nodes import Node, disk_node, tree
from fairmark.model.handins import Refusal
from fairmark.model.text import say

_LAST_YEAR = datetime(3000, 1, 1, tzinfo=UTC).timestamp()


@dataclass(frozen=True)
class Commit:
    id: str
    time: datetime
    author: str
    # The paths that differ from its first parent's.
    changed: tuple[str, ...]


class Repository:
    def __init__(self, clone: Node) -> None:
        assert clone.on_disk is not None
        self._name = clone.name
        self._git_folder = clone.on_disk / ".git"
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        try:
            self._refuse_pointers(disk_node(self._git_folder))
            self._head, shallow = self._resolve_head(), self._text("shallow")
        except (OSError, RecursionError):
            raise self._unreadable() from None
        self._own = Path(self._resources.enter_context(tempfile.TemporaryDirectory(prefix="fairmark-git-")))
        (self._own / "refs").mkdir()
        (self._own / "HEAD").write_text("ref: refs/heads/none\n")
        if shallow:
            (self._own / "shallow").write_bytes(shallow.encode())
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def commits(self) -> list[Commit]:
        """The checked-out branch, newest first. Commits that were merged in count from their merge."""
        options = ("--first-parent", "-m", "--name-only", "--no-renames", "-z", "--format=%x00/%H %ct %an")
        # No path starts with a slash.
        records = self._output("log", *options, self._head).decode("utf-8", "surrogateescape").split("\0/")
        commits = []
        for record in records[1:]:
            heading, _, paths = record.partition("\0")
            if not (found := re.match(r"(\w+) (\d{1,20}) (.*)", heading)):
                raise self._unreadable()
            time = datetime.fromtimestamp(min(int(found[2]), _LAST_YEAR), UTC)
            changed = tuple(repaired(path) for path in paths.removeprefix("\n").split("\0") if path)
            commits.append(Commit(found[1], time, found[3], changed))
        if not commits:
            raise self._unreadable()
        return commits

    def files(self, commit: str) -> list[Node]:
        """They can be read until the repository is closed."""
        records = self._output("ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]
        Allowance(limits.ARCHIVE_MB, limits.ARCHIVE_ENTRIES).spend(self._name, entries=len(records))
        _, requests, replies = self._resources.enter_context(self._running("cat-file", "--batch"))
        nodes = []
        for record in records:
            details, _, raw_path = record.partition(b"\t")
            mode, _, blob, size = details.split()
            path = repaired(raw_path.decode("utf-8", "surrogateescape"))
            if not mode.startswith(b"100"):  # A link, or another repository.
                nodes.append(Node(path, "link"))
            elif size.isdigit():
                nodes.append(Node(path, "file", int(size), partial(self._blob, requests, replies, blob)))
            else:
                raise self._unreadable()
        return tree(nodes)

    def _blob(self, requests: IO[bytes], replies: IO[bytes], blob: bytes, limit: int) -> bytes:
        requests.write(blob + b"\n")
        requests.flush()
        header = replies.readline().split()
        size = int(header[2]) if len(header) == 3 else limit + 1
        if size > limit or len(data := replies.read(size + 1)) <= size:
            raise self._unreadable()
        return data[:size]

    def _output(self, *arguments: str) -> bytes:
        with self._running(*arguments) as (process, _, replies):
            output = replies.read(limits.HISTORY_MB * limits.MB + 1)
            Allowance(limits.HISTORY_MB, 0).spend(f"{self._name}/.git", size=len(output))
            if process.wait() != 0:
                raise self._unreadable()
            return output

    @contextmanager
    def _running(self, *arguments: str) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes], IO[bytes]]]:
        environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | {
            "GIT_DIR": str(self._own),
            "GIT_OBJECT_DIRECTORY": str(self._git_folder / "objects"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        process = subprocess.Popen(
            ["git", "-c", "core.commitGraph=false", *arguments],
            cwd=self._own,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        watchdog = threading.Timer(limits.HISTORY_SECONDS, process.kill)
        watchdog.start()
        try:
            yield process, process.stdin, process.stdout
        finally:
            watchdog.cancel()
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            process.stdout.close()
            process.wait()

    def _refuse_pointers(self, git_folder: Node) -> None:
        """A link, an alternates file or a .git that is a file could each lead to another student's work."""
        waiting = [node for node in git_folder.children() if node.name == "objects"]
        if not waiting:
            raise self._unreadable()
        while waiting:
            node = waiting.pop()
            if node.kind not in ("file", "folder") or node.name == "alternates":
                raise self._unreadable()
            waiting += node.children()

    def _resolve_head(self) -> str:
        head = self._text("HEAD").strip()
        if head.startswith("ref: "):
            branch = head.removeprefix("ref: ")
            packed = re.search(rf"^(\w+) {re.escape(branch)}$", self._text("packed-refs"), re.MULTILINE)
            head = self._text(branch).strip() or (packed[1] if packed else "")
        if not re.fullmatch("[0-9a-f]{40}", head):
            raise self._unreadable()
        return head

    def _text(self, path: str) -> str:
        """A file of .git, reached without following a link; empty if there is none."""
        node = disk_node(self._git_folder)
        for part in path.split("/"):
            node = next((child for child in node.children() if child.name == part), Node(part, "special"))
        return node.read(limits.HISTORY_MB * limits.MB).decode("utf-8", "replace")

    def _unreadable(self) -> Refusal:
        return Refusal(say("The git history of {name} is empty or cannot be read.", name=self._name))
