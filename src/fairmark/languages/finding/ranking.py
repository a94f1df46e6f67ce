"""Of several copies of the work, those that a person could take for the one to mark."""

import re
from collections.abc import Mapping, Sequence

from fairmark.languages.finding.copies import Copy
from fairmark.languages.finding.folders import SOURCE_FOLDER, common_folder, leading_to
from fairmark.languages.finding.wanted import Wanted
from fairmark.languages.source_files import SourceFile
from fairmark.model.assignment import Assignment
from fairmark.model.spelling import folded

_WORD = re.compile(r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])")
_DISCARDED = frozenset(
    """backup backups bak bkp old older previous prev earlier original orig archive archived unused antiguo
    antigua antic anterior viejo vieja vell draft drafts borrador esborrany scratch trash history checkpoints
    build target dist""".split()  # noqa: SIM905
)
# Students do go on working in a copy, or in the folder that they were given.
_SPARE = frozenset(
    """copy copia còpia starter template skeleton plantilla handout given example examples sample samples tmp
    temp test tests bin out""".split()  # noqa: SIM905
)
_COURSEWORK = re.compile(
    r"(?:labs?|hw|homework|assignment|a|week|project|proj|pr[aàá]ctica|p|pa|ps|pset|ex|exercise|task|tarea)\s*\d"
)
# No more are compared with one another.
_MOST_COMPARED = 30


def set_aside_words(
    path: str, assignment: Assignment | None = None, among: frozenset[str] = _DISCARDED | _SPARE
) -> int:
    """A count, since a wrapper folder around every copy may have such a name too."""
    own = _WORD.findall(assignment.name.lower()) if assignment else ()
    return sum(word in among and word not in own for word in map(str.lower, _WORD.findall(path)))


def contenders(
    copies: Sequence[Copy], wanted: Wanted, assignment: Assignment
) -> tuple[list[Copy], list[Copy]]:
    """The likeliest first; and the spare ones, which can be the work only if they are better."""
    if len(copies) < 2:
        return list(copies), []
    wrapper = common_folder(copy.home for copy in copies)
    folders = {copy: folded(copy.home[len(wrapper) :]).split("/") for copy in copies}
    this_one = re.compile(rf"{re.escape(folded(assignment.name))}(?!\d)")
    named = {copy for copy in copies if any(map(this_one.search, folders[copy]))}

    def demerits(copy: Copy, words: frozenset[str] = _DISCARDED | _SPARE) -> int:
        is_other_work = bool(named) and copy not in named and any(map(_COURSEWORK.match, folders[copy]))
        return set_aside_words(copy.label, assignment, words) + is_other_work

    def preference(copy: Copy) -> tuple[object, ...]:
        fullness = len(copy.modules.keys() & wanted.telling), sum(map(wanted.tells, copy.modules))
        # Of v1 and v2, the later.
        numbers = [-int(number) for number in re.findall(r"\d{1,9}", copy.label)]
        place = not SOURCE_FOLDER.search(copy.home), copy.home.count("/"), numbers, copy.label
        language = assignment.languages.index(copy.language) if copy.language in assignment.languages else 0
        return demerits(copy), [-count for count in fullness], language, bool(copy.variant), place

    best, *others = sorted(copies, key=preference)
    found = [best, *(copy for copy in others if _are_rivals(copy, best, wanted))][:_MOST_COMPARED]
    found = [copy for copy in found if not any(_is_part_of(copy, other) for other in found)] or found
    level = [copy for copy in found if demerits(copy) == demerits(found[0])]
    kept = [copy for copy in level if not any(_is_barely_begun(copy, other, wanted) for other in level)]
    kept = kept or level
    kept += [
        copy
        for copy in found[len(level) :]
        if all(_is_behind(other, copy, wanted) for other in kept) and not _is_behind(copy, kept[0], wanted)
    ]
    if not kept[0].is_lookalike:
        kept = [copy for copy in kept if not copy.is_lookalike]
    spare = [
        copy
        for copy in found
        if copy not in kept
        and demerits(copy, _DISCARDED) <= demerits(kept[0], _DISCARDED)
        and not _is_behind(copy, kept[0], wanted)
    ]
    return kept, spare


def distinct(copies: Sequence[Copy], work: Mapping[str, Sequence[SourceFile]]) -> list[Copy]:
    """Copies with the same code count once."""
    if len(copies) < 2:
        return list(copies)
    first: dict[object, Copy] = {}
    placed = {source for copy in copies for source in copy.modules.values()}
    homes = {copy.home for copy in copies}
    for copy in copies:
        helpers = {
            (source.path[len(copy.home) :], source.text)
            for source in work[copy.language]
            if source not in placed and _innermost(source.path, homes) == copy.home
        }
        first.setdefault(frozenset({*helpers, *((m, s.text) for m, s in copy.modules.items())}), copy)
    return list(first.values())


def displaced_by(copy: Copy, copies: Sequence[Copy], wanted: Wanted) -> list[Copy]:
    others = (other for other in copies if other is not copy and other.language == copy.language)
    return [other for other in others if _are_rivals(copy, other, wanted) and not _is_part_of(other, copy)]


def spare_files(copy: Copy, others: Sequence[Copy], work: Sequence[SourceFile]) -> set[SourceFile]:
    """The files of the `others`: a folder of its own as a whole, unless the rest of the work imports it."""
    spare: set[SourceFile] = set()
    apart = set()
    for other in others:
        if copy.home.startswith(other.home):
            spare.update(source for module, source in other.modules.items() if module in copy.modules)
        else:
            fork = common_folder([copy.home, other.home])
            apart.add(other.home if fork == copy.home else leading_to(other.home)[fork.count("/") + 1])
    within = {source: _innermost(source.path, apart) for source in work} if apart else {}
    used = {name for source, folder in within.items() if folder is None for name in source.imported}
    spare.update(s for s, folder in within.items() if folder and folded(folder.split("/")[-2]) not in used)
    return spare - set(copy.modules.values())


def _innermost(path: str, folders: set[str]) -> str | None:
    return next((folder for folder in reversed(leading_to(path)) if folder in folders), None)


def _are_rivals(copy: Copy, other: Copy, wanted: Wanted) -> bool:
    """Whether they stand for the same, and are not two halves of one project."""
    if copy.language != other.language:
        return True
    mine, theirs = (set(filter(wanted.tells, each.modules)) or set(each.modules) for each in (copy, other))
    if mine & theirs:
        return True
    # The files of a package may have any names.
    same_package = {module[0] for module in mine} & {module[0] for module in theirs}
    return bool(same_package and copy.declared & other.declared)


def _is_part_of(copy: Copy, other: Copy) -> bool:
    """As src/main.py is of a main.py that only imports it."""
    if copy.language != other.language or not copy.home.startswith(other.home) or copy.home == other.home:
        return False
    folder = folded(copy.home.split("/")[-2])
    twins = [
        (source, other.modules[module]) for module, source in copy.modules.items() if module in other.modules
    ]
    return any({folded(one.stem), folder} <= twin.imported for one, twin in twins)


def _is_behind(copy: Copy, other: Copy, wanted: Wanted) -> bool:
    """Whether `other` has work that `copy` leaves as a placeholder, or leaves out."""
    begun = {module for module, source in copy.modules.items() if source.code.strip()}
    missing = [source for module, source in other.modules.items() if module in wanted.spelling.keys() - begun]
    lacks_one = any(s.declared - copy.declared if s.declared else s.code.strip() for s in missing)
    return lacks_one or bool(copy.unwritten & other.written) or 3 * len(copy.written) < len(other.written) - 3


def _is_barely_begun(copy: Copy, other: Copy, wanted: Wanted) -> bool:
    """Such as the starter code, beside the work."""
    is_far = 2 * len(copy.written) <= len(other.written) and len(copy.modules) <= len(other.modules)
    return is_far and _is_behind(copy, other, wanted) and not _is_behind(other, copy, wanted)
