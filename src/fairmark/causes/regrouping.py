"""Groups the lost checks anew by what the search found: the same mend, or the same suspected line."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from fairmark.causes.records import Explanation, Proof, Suspect
from fairmark.grading.diagnosis import endless_loop
from fairmark.grading.grouping import most_costly_first, total_lost
from fairmark.model.results import Cause, CheckResult, Frame, SubmissionResult
from fairmark.model.text import Text, say


def regrouped(result: SubmissionResult, explanation: Explanation, ids: Mapping[str, str]) -> SubmissionResult:
    """`ids` are the checks' ids by their keys."""
    checks = {check.id: check for check in result.checks}
    parts: dict[Hashable, list[Cause]] = {}
    for number, cause in enumerate(result.causes):
        shares = _shares(cause, explanation.proofs, checks)
        for owner, members in shares.items():
            part = _with_checks(cause, members, [m for m in members if m in cause.brought_down], checks)
            if owner is None:
                part = _suspected(_left_over(part, checks), explanation.suspects, ids)
                parts.setdefault(_place(part) or -1 - number, []).append(part)
            else:
                parts.setdefault(owner, []).append(_proven(part, explanation.proofs[owner]))
    return replace(result, causes=most_costly_first(_joined(alike, checks) for alike in parts.values()))


def _place(part: Cause) -> Hashable:
    """Equal for unproven causes that a student would look for in one place."""
    if part.line is not None:
        return part.file, part.line
    return (part.file, part.function) if part.kind == "wrong" and part.function else None


def _shares(
    cause: Cause, proofs: Sequence[Proof], checks: Mapping[str, CheckResult]
) -> dict[int | None, list[str]]:
    """The cause's checks by the number of the proof that accounts for them."""
    shares: dict[int | None, list[str]] = {}
    for check in cause.checks:
        is_ruled = check in cause.brought_down or cause.kind == "rule"
        owners = [n for n, proof in enumerate(proofs) if check in (proof.whole if is_ruled else proof.passed)]
        if is_ruled and None not in shares:
            # Nothing is left of what brought it down, though another fault may still keep its points from it.
            owners += [n for n in shares if n is not None and check in proofs[n].passed]
        shares.setdefault(owners[0] if owners and not checks[check].by_a_person else None, []).append(check)
    return shares


def _with_checks(
    cause: Cause, members: Sequence[str], ruled: Sequence[str], checks: Mapping[str, CheckResult]
) -> Cause:
    ordered = sorted(members, key=lambda check: (check in ruled, checks[check].hidden))
    points = total_lost(checks[check] for check in members)
    return replace(cause, checks=tuple(ordered), brought_down=tuple(ruled), points=points)


def _left_over(part: Cause, checks: Mapping[str, CheckResult]) -> Cause:
    """Checks that were brought down by what is now mended, and still do not pass."""
    if len(part.brought_down) < len(part.checks):
        return part
    sentence = (*checks[part.checks[0]].reason, *checks[part.checks[0]].remarks)[-1]
    return Cause(
        str(sentence), part.checks, part.points, kind="rule", sentence=sentence, key=f"rule {sentence}"
    )


def _proven(part: Cause, proof: Proof) -> Cause:
    mend = proof.mend
    # Students' variables differ, and their signs do not.
    signs = "" if any(map(str.isalpha, mend.written + mend.meant)) else f"{mend.written} {mend.meant}"
    return replace(
        _placed(part, mend.suspect),
        proven=True,
        mend=tuple(sorted(mend.replacements, key=lambda one: (one.file, one.line))),
        brought_down=part.checks if part.kind == "rule" else part.brought_down,
        key=f"mend {mend.suspect.function} {mend.suspect.slip or ''} {signs}".strip(),
        written=mend.written,
        meant=mend.meant,
        origin=mend.origin,
    )


def _suspected(part: Cause, suspects: Sequence[Suspect], ids: Mapping[str, str]) -> Cause:
    own = set(part.checks) - set(part.brought_down)
    suspect = next((one for one in suspects if any(ids.get(key) in own for key in one.checks)), None)
    if (
        not suspect
        or part.kind == "rule"
        or (suspect.is_weak and (part.line or (part.function and not suspect.line)))
    ):
        return part
    if part.kind == "wrong":
        part = replace(part, key=f"wrong {suspect.function} {suspect.slip or ''}".strip())
    return _placed(part, suspect)


def _placed(part: Cause, suspect: Suspect) -> Cause:
    part = replace(part, file=suspect.file, line=suspect.line, function=suspect.function, slip=suspect.slip)
    if suspect.is_endless_loop and suspect.line:
        loop = endless_loop(Frame(suspect.file, suspect.line, suspect.function))
        return replace(_titled(part, loop.sentence), key=loop.key)
    if part.kind not in ("wrong", "rule"):
        return part
    if suspect.function:
        return _titled(part, say("{function} does not do what it should.", function=f"{suspect.function}()"))
    return _titled(part, say("Your program does not do what it should."))


def _titled(cause: Cause, sentence: Text) -> Cause:
    return replace(cause, title=str(sentence), sentence=sentence)


def _joined(alike: list[Cause], checks: Mapping[str, CheckResult]) -> Cause:
    """The title is a visible check's, if one failed by itself: a hidden check's may quote its values."""
    alike.sort(
        key=lambda part: (part.checks[0] in part.brought_down, checks[part.checks[0]].hidden, -part.points)
    )
    members = [check for part in alike for check in part.checks]
    return _with_checks(alike[0], members, [check for part in alike for check in part.brought_down], checks)
