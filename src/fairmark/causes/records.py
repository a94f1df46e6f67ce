"""What passes between the command and the search, which runs in a judge."""

from dataclasses import dataclass, field

from fairmark.languages.capabilities.replaying import Behaviour, Script
from fairmark.languages.capabilities.tracing import Place
from fairmark.languages.editing.misprints import Misprint
from fairmark.model.results import CauseKind, MendOrigin, Replacement
from fairmark.model.text import Text


@dataclass(frozen=True)
class Lead:
    """Checks that seem to fail for one cause, by their keys, and what their runs showed."""

    checks: tuple[str, ...]
    kind: CauseKind
    # Where it was raised, stopped or refused, innermost last.
    places: tuple[Place, ...] = ()
    # The names in the last call that each check made.
    called: frozenset[str] = frozenset()
    # Of visible checks only: an edit made from one enters the sandbox, and may be shown.
    misprints: tuple[Misprint, ...] = ()
    # A name of the student's, and the one like it that the checks ask for.
    misnaming: tuple[str, str] | None = None
    # What is used and not defined.
    missing: str = ""


@dataclass(frozen=True)
class Examples:
    """What the reference does. It never enters a student's sandbox: only the scripts do."""

    by_check: dict[str, tuple[Script, Behaviour]] = field(default_factory=dict)
    # Calls that no check makes.
    further: tuple[tuple[Script, Behaviour], ...] = ()


@dataclass(frozen=True)
class Suspect:
    """Where these checks' fault seems to lie."""

    checks: tuple[str, ...]
    file: str
    line: int | None
    function: str
    slip: Text | None = None
    is_endless_loop: bool = False
    # It rests on coverage alone, and gives way to what the failure itself points at.
    is_weak: bool = False


@dataclass(frozen=True)
class Mend:
    suspect: Suspect
    replacements: tuple[Replacement, ...]
    origin: MendOrigin
    written: str = ""
    meant: str = ""


@dataclass(frozen=True)
class Discoveries:
    """Nothing in it is proven yet."""

    mends: tuple[Mend, ...] = ()
    # For each fault that keeps code from loading or being found: what may mend it, the likeliest first.
    guesses: tuple[tuple[Mend, ...], ...] = ()
    suspects: tuple[Suspect, ...] = ()
    asked_classmates: bool = False


@dataclass(frozen=True)
class Proof:
    """A mend, and what a grade of the submission with that mend alone showed, by the checks' ids."""

    mend: Mend
    passed: frozenset[str]
    # Those of them that got all their points.
    whole: frozenset[str]


@dataclass(frozen=True)
class Explanation:
    """It holds no points, so changing those searches nothing again."""

    proofs: tuple[Proof, ...] = ()
    # The best founded first.
    suspects: tuple[Suspect, ...] = ()
