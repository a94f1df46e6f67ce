"""The source files that the search may edit, and the hand-in with a mend applied."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from fairmark.causes import replacements
from fairmark.decoding import decode, source_text
from fairmark.model.files import Files
from fairmark.model.results import Replacement

# The smallest files are taken, up to this much in all.
_MOST_BYTES = 200_000


@dataclass(frozen=True)
class OwnSources:
    """Both are by a file's name in the record, which has any folder that grading put around the work."""

    # In UTF-8, with one kind of line end.
    texts: Files
    # Where each lies in the hand-in.
    paths: Mapping[str, str]

    def without(self, names: Collection[str]) -> "OwnSources":
        return OwnSources({name: text for name, text in self.texts.items() if name not in names}, self.paths)

    def mended(self, handed_in: Files, made: Iterable[Replacement]) -> Files:
        """Each file keeps its encoding. Raises UnicodeError if that cannot hold the mend."""
        files, by_file = dict(handed_in), dict[str, list[Replacement]]()
        for one in made:
            by_file.setdefault(one.file, []).append(one)
        for name, own in by_file.items():
            text, path = replacements.applied(self.texts[name].decode(), own), self.paths[name]
            files[path] = text.encode(decode(files[path]).encoding)
        return files


def own_sources(recorded: Mapping[str, str], handed_in: Files, provided: Files) -> OwnSources:
    """Without the files that the assignment provides, and those that grading made from something else."""
    by_name: dict[str, list[str]] = {}
    for path in handed_in:
        by_name.setdefault(PurePosixPath(path).name, []).append(path)
    given = {PurePosixPath(path).name for path in provided}
    texts, paths, room = {}, {}, _MOST_BYTES
    for name, text in sorted(recorded.items(), key=lambda item: (len(item[1]), item[0])):
        base = PurePosixPath(name).name
        if (room := room - len(text)) < 0 or base in given or not text.strip():
            continue
        places = [name] if name in handed_in else by_name.get(base, [])
        if place := next((path for path in places if source_text(handed_in[path]) == text), None):
            texts[name], paths[name] = text.encode(), place
    return OwnSources(dict(sorted(texts.items())), paths)
