from pathlib import Path
from xml.etree import ElementTree

from fairmark.languages.capabilities.linting import Linter, LintFinding, Linting

_JVM = "-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:CompressedClassSpaceSize=64m"


def _read_xml(report: bytes) -> list[LintFinding]:
    """Releases before 8.42, such as Debian's, write no SARIF."""
    try:
        root = ElementTree.fromstring(report[: report.rindex(b"</checkstyle>") + len(b"</checkstyle>")])
    except ElementTree.ParseError as error:
        raise ValueError(error) from None
    return [
        LintFinding(
            file.attrib["name"],
            int(error.get("line", 1)),
            error.get("source", "").rpartition(".")[2].removesuffix("Check"),
            error.get("message", ""),
        )
        for file in root.iter("file")
        for error in file.iter("error")
    ]


CAPABILITY = Linting(
    {
        "checkstyle": Linter(
            ("checkstyle", "-f", "xml", "-c", "{config}"),
            config_names=("checkstyle.xml",),
            unconfigured=("checkstyle", "-f", "xml", "-c", "/google_checks.xml"),
            read=_read_xml,
            install="apt install checkstyle",
            environment={"JAVA_TOOL_OPTIONS": _JVM},
            folders=lambda: sorted(Path("/etc").glob("java*")),
        )
    }
)
