"""Why a check failed, drawn in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from fairmark.model.results import Difference, Evidence
from fairmark.model.text import Text as Sentence
from fairmark.model.text import say
from fairmark.reports.comparison import Row, Side, compare
from fairmark.reports.screen import Screen
from fairmark.reports.visible import Ink, Line, Span, output_lines
from fairmark.reports.wording import Wording

_INDENT = 4
_EXPECTED, _ACTUAL = "green", "red"


class EvidencePrinter:
    """Prints at most `most` calls, steps or lines of each kind; the page has them all."""

    def __init__(self, screen: Screen, words: Wording, most: int) -> None:
        self._screen = screen
        self._words = words
        self._most = most

    def show(self, evidence: Evidence) -> None:
        if evidence.reproduction:
            self._block(say("Try it yourself"), evidence.reproduction, whole=True)
        self._block(say("Command"), evidence.command)
        self._block(say("Input"), evidence.stdin)
        self._calls(evidence)
        self._dialogue(evidence)
        # Beside two texts, the test's own line adds little.
        if all(difference.subject == "value" for difference in evidence.differences):
            self._block(say("What was checked"), evidence.assertion)
        for difference in evidence.differences:
            self._difference(difference)
        self._block(say("Details"), evidence.detail, whole=True)
        self._frames(evidence)
        compared = {difference.subject for difference in evidence.differences}
        if "stdout" not in compared and not evidence.steps:
            self._block(say("What your code printed"), evidence.stdout)
        if "stderr" not in compared:
            self._block(say("Error output"), evidence.stderr)

    def _heading(self, title: Sentence) -> None:
        self._screen.show(self._screen.text(self._words(title), "dim"), indent=_INDENT)

    def _line(self, *pieces: Text | str) -> None:
        self._screen.show(self._screen.text("│ ", "dim"), *pieces, indent=_INDENT)

    def _aside(self, sentence: Sentence) -> None:
        self._line(self._screen.text(self._words(sentence), "dim italic"))

    def _block(self, title: Sentence, text: str, *, whole: bool = False) -> None:
        if not text:
            return
        self._heading(title)
        lines = output_lines(text)
        shown = lines if whole else lines[: self._most * 3]
        for line in shown:
            self._line(self._styled(line))
        if len(lines) > len(shown):
            self._aside(say("More lines: {count}", count=len(lines) - len(shown)))

    def _calls(self, evidence: Evidence) -> None:
        if not evidence.calls:
            return
        self._heading(say("Calls made"))
        calls = evidence.calls[-self._most :]
        if earlier := evidence.earlier_calls + len(evidence.calls) - len(calls):
            self._aside(say("Earlier calls: {count}", count=earlier))
        for call in calls:
            result = self._words(say("raised {error}", error=call.result)) if call.raised else call.result
            self._line(
                call.text, self._screen.text(result and f"  → {result}", "red" if call.raised else "dim")
            )

    def _dialogue(self, evidence: Evidence) -> None:
        if not evidence.steps:
            return
        self._heading(say("Dialogue"))
        wrong = next((i for i, step in enumerate(evidence.steps) if step.wrong), len(evidence.steps) - 1)
        first = max(0, wrong + 1 - self._most)
        if earlier := evidence.earlier_steps + first:
            self._aside(say("Earlier steps: {count}", count=earlier))
        for number, step in enumerate(evidence.steps[first : wrong + 1], earlier):
            sent = self._words(say("The program starts")) if step.sent is None else f"> {step.sent.rstrip()}"
            verdict = "  ✗ " + self._words(say("First wrong step")) if step.wrong else ""
            self._line(f"{number:>3} {sent}", self._screen.text(verdict, "bold red"))
        if not any(difference.subject != "value" for difference in evidence.differences):
            self._block(say("What your code printed"), evidence.steps[wrong].received, whole=True)

    def _frames(self, evidence: Evidence) -> None:
        if evidence.frames:
            self._heading(say("Where, in your code"))
        for frame in evidence.frames[-self._most :]:
            self._line(self._screen.text(f"{frame.file}:{frame.line}", "cyan"), f"  {frame.function}")
            if frame.source:
                self._line("    " + frame.source.strip())

    def _difference(self, difference: Difference) -> None:
        comparison = compare(difference)
        self._heading(comparison.subject)
        rows = comparison.rows
        left = [self._side(row.expected, _EXPECTED) for row in rows]
        right = [self._side(row.actual, _ACTUAL) for row in rows]
        labels = self._words(say("Expected")), self._words(say("Actual"))
        width = max([len(labels[0]), *(text.cell_len for text in left)])
        needed = _INDENT + 12 + width + max((text.cell_len for text in right), default=0)
        if len(rows) > 1 and needed <= self._screen.width:
            self._beside(rows, left, right, labels, width)
        else:
            self._stacked(rows, left, right, labels)
        for note in comparison.notes:
            self._aside(note)

    def _beside(
        self, rows: Sequence[Row], left: list[Text], right: list[Text], labels: tuple[str, str], width: int
    ) -> None:
        text = self._screen.text
        self._line(" " * 6, text(labels[0].ljust(width), _EXPECTED), " │ ", text(labels[1], _ACTUAL))
        for row, expected, actual in zip(rows, left, right, strict=True):
            side = row.expected or row.actual
            gutter = f"{'✗' if row.differs else ' '}{side.number if side else '…':>4} "
            padding = " " * (width - expected.cell_len)
            self._line(text(gutter, "red" if row.differs else "dim"), expected, padding, " │ ", actual)
            if row.expected and row.actual and row.differs and not self._screen.has_colour:
                self._line(" " * 6, self._carets(row.expected).ljust(width), " │ ", self._carets(row.actual))

    def _stacked(
        self, rows: Sequence[Row], left: list[Text], right: list[Text], labels: tuple[str, str]
    ) -> None:
        width = max(map(len, labels)) + 2
        nothing = self._screen.text(self._words(say("(nothing)")), "dim italic")
        for row, expected, actual in zip(rows, left, right, strict=True):
            if not row.differs:
                self._line(" " * width, actual if row.actual else "…")
                continue
            for label, colour, side, line in (
                (labels[0], _EXPECTED, row.expected, expected),
                (labels[1], _ACTUAL, row.actual, actual),
            ):
                if side or len(rows) == 1:
                    self._line(self._screen.text(label.ljust(width), colour), line if side else nothing)
                if row.expected and row.actual and not self._screen.has_colour and self._carets(side):
                    self._line(" " * width, self._carets(side))

    def _side(self, side: Side | None, colour: str) -> Text:
        return self._styled(side.line, colour) if side else Text()

    def _styled(self, line: Line, colour: str = "") -> Text:
        return Text.assemble(*(self._screen.text(span.text, _style(span, colour)) for span in line))

    def _carets(self, side: Side | None) -> str:
        """Points at the differing characters where there is no colour to mark them."""
        spans = side.line if side else ()
        return "".join(" ^"[span.differs] * self._screen.text(span.text).cell_len for span in spans).rstrip()


def _style(span: Span, colour: str) -> str:
    own = _ink_style(span.ink)
    if span.differs:
        # The program's own colour may be the very thing that differs.
        return f"{own or colour} bold reverse"
    return own or ("dim" if span.stand_in else "")


def _ink_style(ink: Ink) -> str:
    words = [word for word in ("bold", "underline", "reverse") if getattr(ink, word)]
    for prefix, colour in (("", ink.colour), ("on ", ink.background)):
        if colour is not None:
            words.append(prefix + (f"color({colour})" if isinstance(colour, int) else colour))
    return " ".join(words)
