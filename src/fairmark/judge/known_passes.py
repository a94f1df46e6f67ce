"""The conversations with which checks have passed. Code that gives the same answers passes without the test.

That holds only for a test whose verdict depends on nothing else, and only after the same answers to what the
test files asked as they were imported. A replay never fails a check: on any difference, the test itself runs.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace

from fairmark.attempts.context import Examination
from fairmark.judge.conversations import Asker, Conversation, Recorder, TimedOut
from fairmark.model.checks import CheckRequest, Outcome

_MOST_GROUPS, _MOST_PER_CHECK, _MOST_BYTES = 8, 3, 32 << 20
_PASSED = Outcome("passed")


@dataclass(frozen=True)
class Group:
    """The submissions that look alike to the test files until a check runs."""

    language: str
    declared_options: frozenset[str]
    import_allowances: frozenset[str]
    # They decide which files are imported.
    requests: tuple[CheckRequest, ...]
    imports: Conversation = b""


@dataclass
class KnownPasses:
    # They come from the earlier runs of a student who has the visible tests.
    are_the_students_own: bool = False
    # The latest used last. Each check's conversations are by its key, the latest first.
    groups: dict[Group, dict[str, tuple[Conversation, ...]]] = field(default_factory=dict)

    def learn(self, news: "KnownPasses") -> None:
        for group, checks in news.groups.items():
            self.groups[group] = self.groups.pop(group, {}) | checks
        while len(self.groups) > _MOST_GROUPS or self._size() > _MOST_BYTES:
            del self.groups[next(iter(self.groups))]

    def _size(self) -> int:
        return sum(len(one) for checks in self.groups.values() for known in checks.values() for one in known)


class Replays:
    """Of one submission. `news` is what it adds to the known passes."""

    def __init__(
        self, known: KnownPasses, examination: Examination, requests: Collection[CheckRequest]
    ) -> None:
        self.news = KnownPasses()
        self._recorder = Recorder()
        self._asker = Asker(examination, known.are_the_students_own)
        self._examination = examination
        self._recorded = replace(examination, observers=(*examination.observers, self._recorder))
        allowances = frozenset(examination.import_allowances)
        self._setting = Group(examination.language, examination.declared_options, allowances, tuple(requests))
        # Those that it adds to its group, once that is known.
        self._added: dict[str, tuple[Conversation, ...]] | None = None
        self._passes: dict[str, tuple[Conversation, ...]] = {}
        self._has_timed_out = False
        alike = {g.imports: g for g in reversed(known.groups) if replace(g, imports=b"") == self._setting}
        with suppress(TimedOut):
            if alike and (imports := self._asker.repeated(list(alike))):
                self._join(alike[imports])
                self._passes = known.groups[alike[imports]]

    def passes(self, request: CheckRequest) -> bool:
        if self._has_timed_out or not (known := self._passes.get(request.key)):
            return False
        try:
            return self._asker.repeated(known) is not None
        except TimedOut:
            # The test will wait for the same limit. Once is enough, here and in the student's next run.
            self._has_timed_out = True
            self._tell(request, ())
            return False

    def import_tests(self, prepare: Callable[[Examination], None]) -> None:
        with self._recorder.recording() as recorded:
            prepare(self._recorded)
        if recorded and self._added is None:
            self._join(replace(self._setting, imports=recorded[0]))

    def run(self, request: CheckRequest, check: Callable[[Examination], Outcome]) -> Outcome:
        if self._added is None:
            return check(self._examination)
        with self._recorder.recording() as recorded:
            outcome = check(self._recorded)
        if recorded and outcome == _PASSED:
            self._tell(request, (*recorded, *self._passes.get(request.key, ()))[:_MOST_PER_CHECK])
        return outcome

    def _join(self, group: Group) -> None:
        self._added = self.news.groups[group] = {}

    def _tell(self, request: CheckRequest, conversations: tuple[Conversation, ...]) -> None:
        assert self._added is not None
        self._added[request.key] = conversations
