"""Files that no check will run, though they hold a part of the work that the graded copy lacks."""

import re
from collections.abc import Collection, Iterator, Sequence

from fairmark.languages import registry
from fairmark.languages.finding.copies import Copy
from fairmark.languages.finding.wanted import Wanted
from fairmark.languages.info import LanguageInfo
from fairmark.languages.source_files import SourceFile, unused
from fairmark.model.files import Files

_MAY_HOLD_CODE = re.compile(r"(?:^|/)(?!readme)[^./][^/]*\.(?:txt|pyw)$", re.IGNORECASE)
_IN_ANY_FILE = {"main", "init", "str", "tostring"}
_MOST_READ = 20


def misplaced(
    copy: Copy, work: Sequence[SourceFile], rivals: Collection[SourceFile], files: Files, wanted: Wanted
) -> Iterator[str]:
    """`rivals` are the other copies' files, which are not misplaced unless they carry on from this one."""
    asked = [source for module, source in copy.modules.items() if wanted.tells(module)]
    others = [source for source in work if source not in asked]
    programs = [source for source in copy.modules.values() if source not in asked]
    helpers = [source for source in others if source not in rivals and source not in programs]
    idle = {*unused(helpers, by=copy.modules.values()), *unused(programs, by=asked), *rivals}
    running = [source for source in work if source not in idle]
    written = {name for source in running for name in _written(source)}
    # A program beside the modules may have helpers of its own, named as the reference's are.
    present = {name for source in (*running, *copy.modules.values()) for name in source.declared}
    is_empty = not any(source.declared for source in running)
    lacking = wanted.declared - (set() if is_empty else present)
    lacking |= {name for source in asked for name, _ in source.functions} - written - _IN_ANY_FILE
    if not asked or not lacking:
        return
    for source in (*(s for s in others if s in idle), *_texts(files, work, wanted.languages[copy.language])):
        own = _written(source)
        if own & lacking and (source not in rivals or (written and written.isdisjoint(own))):
            yield source.path


def _written(source: SourceFile) -> set[str]:
    """Its functions that have a body and, if there are any, its classes."""
    bodies = {name for name, has_body in source.functions if has_body}
    return bodies and bodies | (source.declared - {name for name, _ in source.functions})


def _texts(files: Files, work: Sequence[SourceFile], language: LanguageInfo) -> Iterator[SourceFile]:
    paths = sorted(filter(_MAY_HOLD_CODE.search, files.keys() - {source.path for source in work}))
    return (registry.file_type(language)(path, files[path]) for path in paths[:_MOST_READ])
