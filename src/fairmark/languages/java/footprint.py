"""Decides whether one JVM may serve all of a submission's checks.

A new class loader resets the student's own classes, and the host resets what the common parts of the JDK let
a program change. A check whose code reaches further is its JVM's last: slower, with the same marks.
"""

import re
from dataclasses import dataclass

from fairmark.languages.java.compiled import Compiled

_RESETTABLE = re.compile(
    r"fairmark\.host\.(?:Broken|RawInput|RawReader)"
    r"|java\.(?:io|lang(?:\.annotation|\.invoke|\.runtime)?|math|nio(?:\.charset|\.file)?|text|time[a-z.]*"
    r"|util(?:\.concurrent(?:\.atomic|\.locks)?|\.function|\.random|\.regex|\.stream)?)\.[A-Z][\w$]*"
)
_NOT_RESETTABLE = re.compile(
    r"java\.lang\.(?:Runtime|Process\w*|ClassLoader|SecurityManager|ThreadGroup|Module\w*|System\$.*"
    r"|invoke\.(?:MethodHandle|VarHandle|MethodType))"
    r"|java\.io\.(?:FileDescriptor|ObjectInputFilter.*)|java\.util\.(?:ServiceLoader|ResourceBundle)"
)
_OPENS_FILES = re.compile(r"java\.io\.(?:File\w*|RandomAccessFile|PrintWriter)|java\.nio\.file\..*")


@dataclass(frozen=True)
class Footprint:
    # Loading one of these classes spends the JVM.
    far_reaching: list[str]
    opens_files: bool
    uses_descriptors: bool


def of(compiled: Compiled, can_list_open_files: bool) -> Footprint:
    outside = {name for one in compiled.classes.values() for name in one.uses} - set(compiled.classes)
    files = set(filter(_OPENS_FILES.fullmatch, outside))
    far = {name for name in outside if not _RESETTABLE.fullmatch(name) or _NOT_RESETTABLE.fullmatch(name)}
    if not can_list_open_files:
        far |= files
    return Footprint(
        far_reaching=[name for name, one in compiled.classes.items() if far.intersection(one.uses)],
        opens_files=bool(files),
        uses_descriptors="java.io.FileDescriptor" in outside,
    )
