"""Our own Java code, compiled on first use into the cache, and the commands that start it."""

import contextlib
import os
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fairmark.cache_folder import cache_folder
from fairmark.languages.java import options, rehearsal
from fairmark.languages.java.jars import Framework, holds
from fairmark.languages.java.jdk import Jdk, clean_environment
from fairmark.model.errors import MachineError
from fairmark.model.files import fingerprint, read_tree, replacing, write_whole

_SOURCES = Path(__file__).with_name("jvm")
_COMPILER, _HOST = "fairmark.compiler.Server", "fairmark.host.Host"
_AGENT = "net.bytebuddy.agent.Installer"


@dataclass(frozen=True)
class Tools:
    jdk: Jdk
    folder: Path
    frameworks: tuple[Framework, ...]
    # What the host's class path holds after our own jars.
    libraries: tuple[Path, ...]

    @classmethod
    def prepare(cls, jdk: Jdk, frameworks: tuple[Framework, ...], libraries: tuple[Path, ...]) -> "Tools":
        # Not by the file's time, which container images and some file systems do not keep.
        identity = f"{jdk.home} {jdk.version} {(jdk.home / 'lib' / 'modules').stat().st_size}".encode()
        folder = cache_folder() / "java" / fingerprint({**read_tree(_SOURCES), "jdk": identity})[:16]
        tools = cls(jdk, folder, frameworks, libraries)
        try:
            if not all(seal.is_whole() for seal in tools._seals):
                tools._make_under_lock()
        except OSError as error:
            raise MachineError(
                f"{error.filename}: the cache cannot be written: {error.strerror}. "
                "Set FAIRMARK_CACHE to a folder that can."
            ) from None
        return tools

    def compiler_command(self) -> tuple[str, ...]:
        archive = options.sharing(self.folder / "compiler.jsa")
        return self._java((*options.COMPILER, *archive), [self._jar], _COMPILER)

    def host_command(self, heap_mb: float, temporary: Path, guard_descriptors: bool) -> tuple[str, ...]:
        chosen = options.for_host(heap_mb, temporary, guard_descriptors)
        chosen += options.for_mocks(self._variant("jar")) if self._has_agent else ()
        return self._java((*chosen, *options.sharing(self._variant("jsa"))), self._host_classpath, _HOST)

    def plain_command(self, folders: Sequence[Path], main: str) -> list[str]:
        """For trusted code, on the user's terminal."""
        return list(self._java((), [*folders, self._jar, *self.libraries], main))

    @property
    def _jar(self) -> Path:
        return self.folder / "fairmark.jar"

    @property
    def _host_classpath(self) -> list[Path]:
        return [self._jar, *([self._variant("jar")] if self.frameworks else []), *self.libraries]

    @cached_property
    def _has_agent(self) -> bool:
        entry = f"{_AGENT.replace('.', '/')}.class"
        return bool(self.frameworks) and any(holds(jar, entry) for jar in self.libraries)

    @property
    def _seals(self) -> tuple["_Seal", "_Seal"]:
        shared = (self._jar, self.folder / "compiler.jsa", self.folder / "rehearsal.json")
        own = (self._variant("jar"), self._variant("jsa"))
        return _Seal(self.folder / "compiler.ready", shared), _Seal(self._variant("ready"), own)

    def _variant(self, suffix: str) -> Path:
        """A file that depends on the assignment's jars."""
        identity = identity_of(self.libraries) + " ".join(known.name for known in self.frameworks)
        return self.folder / f"host-{fingerprint({'': identity.encode()})[:12]}.{suffix}"

    def _java(self, chosen: Sequence[str], classpath: Sequence[Path], *rest: str) -> tuple[str, ...]:
        joined = os.pathsep.join(map(str, classpath))
        return (self.jdk.program("java"), *options.SHARED, *chosen, "-cp", joined, *rest)

    def _make_under_lock(self) -> None:
        """Workers start together, and only one of them should do the work."""
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o755)
        with FileLock(self.folder / "lock"):
            for seal, make in zip(self._seals, (self._make_compiler, self._make_host), strict=True):
                if seal.is_whole():
                    continue
                if seal.path.exists():
                    notice = f"The cache in {self.folder} was damaged, and has been built again."
                    write_whole(cache_folder() / "java.notice", notice.encode())
                seal.undo()
                make()
                seal.close()

    def _make_compiler(self) -> None:
        # Each was made for the jar that is about to be replaced.
        for seal in self.folder.glob("*.ready"):
            seal.unlink()
        self._make_jar(self._jar, ("wire", "compiler", "host"), ())
        request = rehearsal.for_compiler(_SOURCES / "rehearsal" / "Rehearsal.java")
        archive = self.folder / "compiler.jsa"
        sample = self._make_archive(archive, options.COMPILER, [self._jar], _COMPILER, request)
        write_whole(self.folder / "rehearsal.json", sample)

    def _make_host(self) -> None:
        if self.frameworks:
            parts = [known.package for known in self.frameworks]
            try:
                self._make_jar(self._variant("jar"), parts, (self._jar, *self.libraries))
            except MachineError as error:
                names = ", ".join(jar.name for jar in self.libraries)
                needed = " and ".join(f"JUnit {known.oldest} or later" for known in self.frameworks)
                raise MachineError(
                    f"These jars hold a JUnit that is too old, or only a part of one: {names}. "
                    f"List the jars of {needed} under 'classpath' in assignment.toml.\n{error}"
                ) from None
        sample = (self.folder / "rehearsal.json").read_bytes()
        session = rehearsal.for_host(sample, [known.adapter for known in self.frameworks])
        self._make_archive(self._variant("jsa"), options.HOST, self._host_classpath, _HOST, session)

    def _make_jar(self, jar: Path, parts: Sequence[str], classpath: Sequence[Path]) -> None:
        sources = [str(path) for part in parts for path in sorted((_SOURCES / part).glob("*.java"))]
        with tempfile.TemporaryDirectory() as classes:
            places = ["-d", classes, "-cp", os.pathsep.join(map(str, (classes, *classpath)))]
            self._run([self.jdk.program("javac"), *options.JAVAC, *places, *sources])
            with replacing(jar) as stream, zipfile.ZipFile(stream, "w") as archive:
                if self._has_agent and classpath:
                    manifest = f"Premain-Class: {_AGENT}\nCan-Retransform-Classes: true\n"
                    archive.writestr("META-INF/MANIFEST.MF", f"{manifest}Can-Redefine-Classes: true\n")
                for name, data in read_tree(Path(classes)).items():
                    archive.writestr(name, data)
        # The sandbox may run as another user.
        jar.chmod(0o644)

    def _make_archive(
        self, archive: Path, chosen: Sequence[str], classpath: Sequence[Path], main: str, session: bytes
    ) -> bytes:
        """Run `main` through a session, archive the classes that it loaded, and return what it answered."""
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            listing, draft = Path(scratch, "classes.txt"), Path(scratch, "classes.jsa")
            command = self._java((*chosen, f"-XX:DumpLoadedClassList={listing}"), classpath, main)
            answers = self._run(command, session, FAIRMARK_STDOUT=os.path.join(scratch, "stdout"))
            dump = ("-Xshare:dump", f"-XX:SharedClassListFile={listing}", f"-XX:SharedArchiveFile={draft}")
            # Some JVMs cannot share classes. They only start more slowly.
            with contextlib.suppress(MachineError, FileNotFoundError):
                self._run(self._java((*options.DUMP, *dump), classpath))
                draft.chmod(0o644)
                draft.replace(archive)
        return answers

    def _run(self, command: Sequence[str], stdin: bytes = b"", **variables: str) -> bytes:
        done = subprocess.run(command, input=stdin, capture_output=True, env=clean_environment() | variables)
        if done.returncode:
            complaint = (done.stderr + done.stdout).decode(errors="replace").strip()[:500]
            raise MachineError(f"The JDK in {self.jdk.home} cannot build the grader's Java side: {complaint}")
        return done.stdout


@dataclass(frozen=True)
class _Seal:
    """A file that is written last, with the checksums of what was built."""

    path: Path
    files: tuple[Path, ...]

    def is_whole(self) -> bool:
        return self.path.exists() and self.path.read_bytes() == self._checksums()

    def undo(self) -> None:
        for path in (self.path, *self.files):
            path.unlink(missing_ok=True)

    def close(self) -> None:
        write_whole(self.path, self._checksums())

    def _checksums(self) -> bytes:
        return str([path.exists() and zlib.crc32(path.read_bytes()) for path in self.files]).encode()


def identity_of(paths: Sequence[Path]) -> str:
    """Changes when any of the files does."""
    return " ".join(f"{path}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in paths)
