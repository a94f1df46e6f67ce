"""The only way to the terminal: nothing that passes here can be obeyed by it, or by a CI runner."""

import re
import sys

from rich.console import Console
from rich.text import Text

from fairmark.reports.visible import legible, spelled

_PIPED_WIDTH = 120
# Our own symbols, for consoles that lack them.
_PLAINER = {"✓": "+", "✗": "x", "│": "|", "─": "-", "→": ">", "↵": "\\n", "−": "-", "…": "...", "␣": "_"}
# GitHub's runner obeys a line that starts with "::", after any blanks, or holds "##[" anywhere.
_BEFORE_COMMAND = re.compile(r"^\s*(?=::)|##(?=\[)")


class Screen:
    def __init__(self, *, errors: bool = False) -> None:
        self.console = Console(file=sys.stderr if errors else sys.stdout, soft_wrap=True, highlight=False)
        self.width = self.console.width if self.console.is_terminal else _PIPED_WIDTH
        self.has_colour = self.console.color_system is not None and not self.console.no_color

    def text(self, text: str, style: str = "") -> Text:
        """Untrusted text, as it will be printed. Every `Text` that reaches `show` is built from these."""
        text = legible(text.expandtabs(4))
        if not self._can_encode(text):
            text = "".join(c if self._can_encode(c) else _PLAINER.get(c) or spelled(c) for c in text)
        return Text(text, style)

    def show(self, *pieces: Text | str, indent: int = 0) -> None:
        whole = Text.assemble(*(self.text(piece) if isinstance(piece, str) else piece for piece in pieces))
        for line in whole.split("\n", allow_blank=True):
            cuts = [match.end() for match in _BEFORE_COMMAND.finditer(line.plain)]
            defused = Text("\\").join(line.divide(cuts)) if cuts else line
            shown = Text.assemble(" " * indent, defused)
            shown.rstrip()
            self.console.print(shown)

    def _can_encode(self, text: str) -> bool:
        try:
            text.encode(self.console.encoding)
        except UnicodeEncodeError:
            return False
        return True
