"""Gives each id one hand-in, whose versions are all that the student handed in."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from fairmark.intake.names import last_part, may_be_work
from fairmark.intake.placing import work_names
from fairmark.model.files import Files
from fairmark.model.handins import Contents, Handin, Version

# What a browser or a file manager adds to the name of a second download.
_COPY = re.compile(r"( ?\(\d\)|( -)? (copy|copia|còpia)( \d)?)$", re.IGNORECASE)


def settle(candidates: Sequence[tuple[str, Handin]]) -> tuple[Handin, ...]:
    """In order of id. Nothing says which of two with one id is meant, so neither is superseded."""
    ids = {handin.id for _, handin in candidates}
    by_id: dict[str, list[tuple[str, Handin]]] = defaultdict(list)
    for source, handin in candidates:
        original = _COPY.sub("", handin.id)
        by_id[original if original in ids else handin.id].append((source, handin))
    handins = []
    for student, rivals in sorted(by_id.items()):
        rivals.sort(
            key=lambda rival: (rival[1].submitted_at or datetime.min).replace(tzinfo=None), reverse=True
        )
        versions = [
            version
            for source, handin in rivals
            for version in handin.versions or [Version(source, handin.load, handin.submitted_at, handin.late)]
        ]
        handins.append(with_versions(next(h for _, h in rivals if h.id == student), versions))
    return tuple(handins)


def with_versions(handin: Handin, versions: Sequence[Version]) -> Handin:
    """The likeliest comes first."""
    labelled: dict[str, Version] = {}
    for version in versions:
        label = " ".join(version.label.replace(";", ",").split())
        while label in labelled:
            label += "+"
        labelled[label] = replace(version, label=label)
    first, several = versions[0], tuple(labelled.values()) if len(versions) > 1 else ()
    return replace(
        handin, load=first.load, submitted_at=first.submitted_at, late=first.late, versions=several
    )


def of_attempts(attempts: Sequence[Version], expected: Collection[str]) -> list[Version]:
    """The versions, likeliest first, of attempts in order of time. One may replace or add to those before."""
    if len(attempts) == 1:
        return list(attempts)
    versions: list[Version] = []
    # The attempts that make up the work so far, and its files.
    chain: list[Version] = []
    so_far: Files = {}
    current = ""
    for attempt in attempts:
        contents = attempt.load()
        own, earlier = work_names(contents.files, expected), work_names(so_far, expected)
        if contents.problem or (contents.passed_over and not own):
            versions.insert(0, attempt)  # What it holds is not known, so it replaces nothing.
            continue
        together = _overlaid(so_far, contents.files, expected)
        if chain and together == so_far and own in (earlier, set()):
            continue  # Uploading the same work again does not make it late.
        adds = not set(map(last_part, so_far)) <= set(map(last_part, contents.files))
        chain, so_far = ([*chain, attempt], together) if adds else ([attempt], contents.files)
        loads = [link.load for link in chain]
        joined = replace(
            attempt, label=f"{attempt.label} with earlier files", load=partial(_joined, loads, expected)
        )
        if own and earlier <= own:
            versions = [attempt, *[joined] * adds, *(replace(old, superseded=True) for old in versions)]
        elif own:
            versions = [joined, attempt, *versions]
        else:
            # A report or a data file leaves the code as it was.
            before = [replace(old, superseded=True) if old.label == current else old for old in versions]
            versions = [joined if adds else attempt, *before]
        current = versions[0].label
    return versions


def _joined(loads: Sequence[Callable[[], Contents]], expected: Collection[str]) -> Contents:
    joined = Contents()
    for load in loads:
        later = load()
        if later.problem:
            return later
        joined = replace(later, files=_overlaid(joined.files, later.files, expected))
    return joined


def _overlaid(earlier: Files, later: Files, expected: Collection[str]) -> Files:
    """A file that is sent on its own belongs where its namesake lay, or else beside the earlier code."""
    namesakes: dict[str, list[str]] = defaultdict(list)
    for path in earlier:
        namesakes[last_part(path)].append(path)
    old_home, new_home = _home(earlier, expected), _home(later, expected)
    files = dict(earlier)
    for path, data in later.items():
        if len(places := namesakes[last_part(path)]) == 1 and places[0] not in later:
            path = places[0]
        elif not path.startswith(old_home) and path not in earlier:
            path = old_home + path.removeprefix(new_home)
        files[path] = data
    return dict(sorted(files.items()))


def _home(files: Files, expected: Collection[str]) -> str:
    folders = [posixpath.dirname(path) for path in files if may_be_work(path, expected)]
    return posixpath.join(posixpath.commonpath(folders or [""]), "")
