"""Turns an assessment into points and words. No word comes from the sandbox, where the solution was."""

from collections.abc import Mapping
from fractions import Fraction

from fairmark.kinds.own_tests.assessment import MOST_TESTS, Assessment
from fairmark.languages.capabilities.own_tests import OwnTests, Run, StudentTest
from fairmark.model.checks import Outcome
from fairmark.model.text import Text, say, shortened

# Which tests fail is itself a message from the sandbox, so it is kept short.
_MOST_NAMED = 3


def of_passing(assessment: Assessment, files: Mapping[str, str], language: OwnTests) -> Outcome:
    """Tests that notice nothing pass on anything, so these points need at least one catch."""
    if not (assessment.sound or assessment.wrong or assessment.erratic):
        return Outcome("blocked", (language.none_were_run(),))
    named = [_why_wrong(_label(test, files, language), run) for test, run in assessment.wrong.items()]
    named += [
        say(
            "{test} passes on one run and fails on another, with the same code.",
            test=_label(test, files, language),
        )
        for test in assessment.erratic
    ]
    if named:
        count = say("Tests that were set aside, and so catch nothing: {count}.", count=len(named))
        return Outcome("failed", (*named[:_MOST_NAMED], count))
    if not assessment.caught:
        sentence = say("Your tests pass on a correct solution, but also on every faulty one.")
        return Outcome("failed", (sentence,))
    return Outcome("passed")


def of_catching(assessment: Assessment, fault: str, forgiven: int, language: OwnTests) -> Outcome:
    """Without a price on wrong tests, one could assert every possible answer and keep those that hold."""
    wrong = len(assessment.wrong)
    if not assessment.sound and fault not in assessment.caught:
        none_sound = say("None of your tests passes on a correct solution.")
        return Outcome("blocked", (none_sound if wrong or assessment.erratic else language.none_were_run(),))
    if fault not in assessment.caught:
        reason = [say("Your tests that pass on a correct solution also pass on one with this fault.")]
        if assessment.too_many:
            reason.append(say("Only your first tests were run: {count} at most.", count=MOST_TESTS))
        return Outcome("failed", tuple(reason))
    if wrong <= forgiven:
        return Outcome("passed")
    sentence = say(
        "Your tests catch this fault, but more than {forgiven} of them fail on a correct solution, "
        "so it earns only {forgiven}/{wrong} of its points.",
        forgiven=forgiven,
        wrong=wrong,
    )
    return Outcome("failed", (sentence,), share=Fraction(forgiven, wrong))


def _label(test: StudentTest, files: Mapping[str, str], language: OwnTests) -> str:
    """A name is repeated only if the student's own file defines it."""
    name = test.name.rpartition("::")[2]
    defined = language.defined_in(files[test.file])
    return f"{shortened(name, 80)} ({test.file})" if name in defined else test.file


def _why_wrong(label: str, run: Run) -> Text:
    test = label
    if run.line:
        test = f"{label[:-1]}:{run.line})" if label.endswith(")") else f"{label}:{run.line}"
    if run.ending == "uncompiled":
        return say(
            "{test} does not compile with a correct solution. Use only what the assignment names.", test=test
        )
    if run.ending == "limit":
        return say("{test} goes over a limit on time, memory or output with a correct solution.", test=test)
    if run.ending == "crashed":
        return say("{test} ends the program with a correct solution.", test=test)
    if run.error:
        return say("{test} raises {error} with a correct solution.", test=test, error=run.error)
    return say("{test} fails on a correct solution.", test=test)
