"""The options of our JVMs, and the reason for each."""

from pathlib import Path

# As the kernel names them. The serial collector works in the VM thread.
SERVICE_THREADS = ("C1 CompilerThre", "VM Thread", "tracer")
_SMALLEST_HEAP_MB = 8

JAVAC = ("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-XDstringConcat=inline", "-nowarn")
SHARED = (
    # The optimising compiler costs more than it saves in runs this short, and makes CPU time erratic.
    "-XX:TieredStopAtLevel=1",
    "-XX:CICompilerCount=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    # The JVM's own messages would otherwise go to stdout.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dline.separator=\n",
)
DUMP = ("-Xmx256m",)
COMPILER_HEAP_MB = 1024
COMPILER = (f"-Xmx{COMPILER_HEAP_MB}m", "-Xms128m", "-Xmn64m")
HOST = (
    # As deep as a main thread's stack usually is on Linux.
    "-Xss8m",
    # Inlined, our stand-ins would enlarge the student's frames, and a deep recursion would overflow sooner.
    "-XX:CompileCommand=quiet",
    *(f"-XX:CompileCommand=dontinline,fairmark.host.{name}*::*" for name in ("Chance", "Clock", "Guard")),
    "-XX:+DisableAttachMechanism",
    "-Djava.awt.headless=true",
    "-Duser.name=student",
    # Reflection would otherwise generate code for classes that live for one check.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djdk.reflect.useNativeAccessorOnly=true",
)
_DESCRIPTOR_GUARD = ("--add-opens=java.base/java.io=ALL-UNNAMED", "-Dfairmark.descriptors=true")


def for_host(heap_mb: float, temporary: Path, guard_descriptors: bool) -> tuple[str, ...]:
    heap = max(int(heap_mb), _SMALLEST_HEAP_MB)
    return (
        *HOST,
        *(_DESCRIPTOR_GUARD if guard_descriptors else ()),
        f"-Xmx{heap}m",
        f"-Xms{heap}m",
        # A small nursery leaves nearly all of the limit to the student's data.
        f"-Xmn{max(heap // 16, 1)}m",
        f"-Djava.io.tmpdir={temporary}",
        f"-Duser.home={temporary}",
    )


def for_mocks(agent: Path) -> tuple[str, ...]:
    """Mockito's inline mock maker needs an agent. Were attaching allowed, a student could attach one too."""
    return (f"-javaagent:{agent}", "-Dfairmark.mocks=true")


def sharing(archive: Path) -> tuple[str, ...]:
    return (f"-XX:SharedArchiveFile={archive}",) if archive.exists() else ()
