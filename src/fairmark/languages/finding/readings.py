"""Finds the work in a hand-in, by one rule for every language. See docs/handins.md."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from fairmark.languages import registry
from fairmark.languages.finding import ranking
from fairmark.languages.finding.copies import Copy, copies_in
from fairmark.languages.finding.folders import common_folder
from fairmark.languages.finding.misplaced import misplaced
from fairmark.languages.finding.wanted import Wanted
from fairmark.languages.info import LanguageInfo
from fairmark.languages.reading import Reading
from fairmark.languages.source_files import SourceFile, own_tests, redundant, used_by_others
from fairmark.model.assignment import Assignment
from fairmark.model.files import Files
from fairmark.model.spelling import folded
from fairmark.model.text import Text, say, storable

MOST_READINGS = 6
_MOST_NAMED = 5


def readings(files: Files, assignment: Assignment) -> tuple[Reading, ...]:
    """The likeliest first. An ordinary hand-in has one, and one without usable source files has none."""
    return _readings(files, assignment, assignment.languages)


def likeliest(files: Files, assignment: Assignment, language: str) -> Reading:
    return next(iter(_readings(files, assignment, (language,))), Reading("./", language, holds_work=False))


def why_unreadable(files: Files, assignment: Assignment) -> Text:
    """For a hand-in that has no reading."""
    known = registry.known(assignment)
    if present := _languages_in(files, known):
        return say(
            "Your submission is in {found}, which this assignment does not allow. It accepts: {wanted}.",
            found=present[0],
            wanted=", ".join(known[name].title for name in assignment.languages),
        )
    suffixes = ", ".join(suffix for name in assignment.languages for suffix in known[name].suffixes)
    return say("Your submission holds no source files ({suffixes}).", suffixes=suffixes)


def _languages_in(paths: Collection[str], known: Mapping[str, LanguageInfo]) -> list[str]:
    return [language.title for language in known.values() if any(map(language.owns, paths))]


def _readings(files: Files, assignment: Assignment, languages: Sequence[str]) -> tuple[Reading, ...]:
    wanted = Wanted(assignment)
    sources = {name: found for name in languages if (found := _sources(files, name, wanted))}
    idle = {one for found in sources.values() for one in (*own_tests(found, wanted.stems), *redundant(found))}
    provided = {
        folded(PurePosixPath(path).stem)
        for path in assignment.provided
        if _languages_in([path], wanted.languages)
    }
    provided -= {folded("__init__"), *(module[-1] for module in wanted.spelling)}
    work = {
        name: [s for s in found if s not in idle and folded(s.stem) not in provided]
        for name, found in sources.items()
    }
    copies = [copy for name in work for copy in copies_in(work[name], name, wanted)]
    telling = [copy for copy in copies if any(map(wanted.tells, copy.modules))]
    sure = [copy for copy in telling if not copy.is_guess]
    # Where nothing has a name that the assignment gives, each language's files are taken as a whole.
    wholes = [Copy(name, common_folder(s.path for s in work[name] or sources[name])) for name in work]
    candidates = sure or telling or copies or [c for c in wholes if work[c.language]] or wholes
    likely, spares = ranking.contenders(candidates, wanted, assignment)
    chosen = ranking.distinct([*likely, *spares], work)
    # Past the bound, the work may be in a copy that is not tried.
    holds_work = bool(sure) and sum(copy in likely for copy in chosen) <= MOST_READINGS
    own_files = {
        path: data for path, data in files.items() if path.rpartition("/")[2] not in assignment.provided
    }

    def reading(copy: Copy) -> Reading:
        others = ranking.displaced_by(copy, candidates, wanted)
        spare = ranking.spare_files(copy, others, work[copy.language])
        names = copy.right_names((source for source in work[copy.language] if source not in spare), wanted)
        renamed = {source: name for source, name in names.items() if name != source.path}
        # A main.py that holds the module too is still the program.
        originals = [source for source in renamed if folded(source.stem) not in wanted.mains]
        left = {source.path for source in (*spare, *originals, *idle.intersection(sources[copy.language]))}
        return Reading(
            _label(copy, chosen),
            copy.language,
            holds_work,
            copy.home,
            copy.lacks,
            tuple((source.path, name) for source, name in renamed.items()),
            tuple(sorted(left.difference(names.values()))),
            _only_program(names, wanted),
            copy in spares,
            tuple(misplaced(copy, work[copy.language], spare, own_files, wanted)),
            tuple(
                _notes(
                    files,
                    wanted,
                    copy,
                    renamed,
                    [o for o in others if spare.intersection(o.modules.values())],
                )
            ),
        )

    return tuple(map(reading, chosen[:MOST_READINGS]))


def _sources(files: Files, language: str, wanted: Wanted) -> list[SourceFile]:
    """With those whose ending went wrong: calc.PY, calc.py.txt and, if there is no other, calc.txt."""
    kind = registry.file_type(wanted.languages[language])
    ending = re.compile(rf"[^/]{kind.language.suffix_pattern}(?:\.txt|\.?[ (\d)]*)$", re.IGNORECASE)
    found = [kind(path, files[path]) for path in sorted(files) if ending.search(path)]
    # A header goes with the sources, unless the work is nothing but headers.
    if own := [s for s in found if s.suffix in kind.language.suffixes or folded(s.stem) in wanted.headers]:
        return own
    texts = [
        kind(path, files[path]) for path in sorted(files) if re.search(r"(?:^|/)[^./]+(?:\.txt)?$", path)
    ]
    return [text for text in texts if folded(text.stem) in wanted.stems and text.declared and text.functions]


def _only_program(names: dict[SourceFile, str], wanted: Wanted) -> str:
    stems = {source: folded(PurePosixPath(name).stem) for source, name in names.items()}
    if not wanted.mains.isdisjoint(stems.values()):
        return ""
    programs = [source for source in names if stems[source] not in wanted.stems and source.is_program]
    if len(programs) > 1:
        used = used_by_others(names)
        programs = [source for source in programs if stems[source] not in used]
    return programs[0].stem if len(programs) == 1 else ""


def _label(copy: Copy, chosen: Sequence[Copy]) -> str:
    languages = [other.language for other in chosen]
    label = copy.label
    if len(set(languages)) > 1:
        label = copy.language if languages.count(copy.language) == 1 else f"{copy.language} {label}"
    return storable(label).replace(";", ",")


def _notes(
    files: Files, wanted: Wanted, copy: Copy, renamed: dict[SourceFile, str], others: Sequence[Copy]
) -> Iterator[Text]:
    if len(present := _languages_in(files, wanted.languages)) > 1:
        yield say(
            "Your submission holds both {first} and {second} files. Only the {chosen} ones were graded.",
            first=", ".join(present[:-1]),
            second=present[-1],
            chosen=wanted.languages[copy.language].title,
        )
    if others:
        yield say(
            "Your work is there more than once. The copy in {used} was graded, not {others}.",
            used=copy.label,
            others=", ".join(sorted({other.label for other in others})[:_MOST_NAMED]),
        )
    for source, name in list(renamed.items())[:_MOST_NAMED]:
        yield say("Your file {file} was graded as {name}.", file=source.path, name=name)
