"""Finds the JDK."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from fairmark.model.errors import MachineError

OLDEST = 17
INSTALL = {
    "darwin": "brew install --cask temurin",
    "win32": "winget install EclipseAdoptium.Temurin.21.JDK",
}.get(sys.platform, "apt install default-jdk-headless (or dnf install java-latest-openjdk-devel)")
# These would add options, and a banner on stderr, to every JVM.
_OPTION_VARIABLES = (
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "JDK_JAVAC_OPTIONS",
    "CLASSPATH",
)


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    def program(self, name: str) -> str:
        return str(self.home / "bin" / name)

    @cached_property
    def folders(self) -> tuple[Path, ...]:
        """All that a JVM reads. Distributions keep its settings under /etc, behind links."""
        links = [
            Path(parent, name)
            for top in ("conf", "lib")
            for parent, folders, files in os.walk(self.home / top)
            for name in (*folders, *files)
            if os.path.islink(os.path.join(parent, name))
        ]
        targets = {link.resolve() for link in [*links, self.home / "conf"] if link.exists()}
        outside = {_package_folder(path) for path in targets if not path.is_relative_to(self.home)}
        return (self.home, *sorted(outside))


def find() -> Jdk:
    """That of JAVA_HOME if set, else that of PATH. Raises MachineError, with the remedy, if it is unfit."""
    return _find(os.environ.get("JAVA_HOME", ""), os.environ.get("PATH", os.defpath))


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OPTION_VARIABLES}


@cache
def _find(java_home: str, search_path: str) -> Jdk:
    compiler = shutil.which(
        "javac", path=os.path.join(java_home.strip('"'), "bin") if java_home else search_path
    )
    jdk = _around(Path(compiler).resolve()) if compiler else None
    if jdk and int(re.split(r"\D", jdk.version)[0]) >= OLDEST:
        return jdk
    if java_home:
        # Another JDK could give other marks, so none is taken in its place.
        held = f"version {jdk.version}" if jdk else "no JDK"
        raise MachineError(
            f"JAVA_HOME is {java_home}, which holds {held}. Set it to a JDK of version {OLDEST} or later, "
            f"or unset it to use the one on PATH. To install one: {INSTALL}"
        )
    seen = f"the one in {jdk.home} is version {jdk.version}" if jdk else "none was found"
    raise MachineError(
        f"Java needs a JDK of version {OLDEST} or later, in JAVA_HOME or on PATH, and {seen}. "
        f"Install one with: {INSTALL}"
    )


def _around(compiler: Path) -> Jdk | None:
    home = compiler.parent.parent
    try:
        if (home / "release").is_file():
            version = re.search(r'^JAVA_VERSION="(\d[^"]*)', (home / "release").read_text("latin-1"), re.M)
            return Jdk(home, version[1]) if version else None
        # A launcher or a version manager's shim: only running it tells where the JDK is.
        command = [str(compiler), "-J-XshowSettings:properties", "-version"]
        report = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60).stderr
    except (OSError, subprocess.TimeoutExpired):
        return None
    settings = dict(re.findall(r"^\s*(java\.home|java\.version) = (.+)$", report, re.M))
    return (
        Jdk(Path(settings["java.home"]).resolve(), settings["java.version"]) if len(settings) == 2 else None
    )


def _package_folder(path: Path) -> Path:
    """/etc/java-17-openjdk for a file inside it; any other file stands for itself."""
    return Path(*path.parts[:3]) if path.parts[1] == "etc" and path.parts[2].startswith("java") else path
