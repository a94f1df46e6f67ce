"""Decides whether one JVM may serve all of a submission's checks.

A new class loader resets the student's own classes, and the host resets what the common parts of the JDK let
a program change. Code that reaches further gets a new JVM for each check: slower, with the same marks.
"""

import re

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


def outside_classes(compiled: Compiled) -> set[str]:
    return {name for one in compiled.classes.values() for name in one.uses} - set(compiled.classes)


def needs_own_jvm(used: set[str], can_list_open_files: bool) -> bool:
    if not can_list_open_files and any(map(_OPENS_FILES.fullmatch, used)):
        return True
    return any(not _RESETTABLE.fullmatch(name) or _NOT_RESETTABLE.fullmatch(name) for name in used)
