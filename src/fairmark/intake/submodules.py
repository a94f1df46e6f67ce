"""Finds the folders that git recorded as other repositories. A clone has them empty."""

import re
from collections.abc import Sequence
from contextlib import suppress

from fairmark.intake import limits, names
from fairmark.intake.nodes import Node
from fairmark.model.handins import Refusal

_DECLARED = re.compile(rb"^[ \t]*+path[ \t]*+=[ \t]*+([^\r\n]+)", re.MULTILINE)
# One that an IDE made is only in the index: its mode, 34 bytes of other fields, and its path.
_INDEXED = re.compile(rb"\0\0\xe0\0.{34}([^\0]{1,1000})\0", re.DOTALL)


def submodule_paths(nodes: Sequence[Node]) -> list[str]:
    """From the folder that holds `nodes`, each with its final slash."""
    paths: list[bytes] = []
    with suppress(Refusal, OSError):
        for node in nodes:
            if node.name == ".gitmodules":
                paths += _DECLARED.findall(node.read(limits.MB))
            for index in node.children() if node.name == ".git" else ():
                if index.name == "index":
                    paths += _INDEXED.findall(index.read(limits.HISTORY_MB * limits.MB))
    return [names.repaired(path.decode("utf-8", "surrogateescape")) + "/" for path in paths]
