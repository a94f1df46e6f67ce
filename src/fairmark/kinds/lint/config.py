"""The tables [lint.NAME]."""

from dataclasses import dataclass
from fractions import Fraction

from fairmark.course.settings import TOP_LEVEL_KEYS, inside_path, read_settings
from fairmark.languages import registry
from fairmark.languages.capabilities import capability
from fairmark.model.assignment import Settings
from fairmark.toml_table import Table


@dataclass(frozen=True)
class LintCheck:
    name: str
    settings: Settings
    # One for each language, at most.
    tools: tuple[str, ...] = ()
    command: tuple[str, ...] = ()
    # A path in the grader's folder.
    config: str | None = None
    # The share of its points that each finding costs.
    cost: Fraction = Fraction(1)

    @property
    def id(self) -> str:
        return f"lint::{self.name}"


@dataclass(frozen=True)
class LintChecks:
    all: tuple[LintCheck, ...] = ()


def read(config: Table) -> LintChecks:
    return LintChecks(tuple(_check(name, table) for name, table in config.named_tables("lint")))


def _check(name: str, table: Table) -> LintCheck:
    from fairmark.languages.capabilities.linting import Linting

    offers = (capability(language, Linting) for language in registry.built_in())
    tools = table.texts("tool", [tool for offer in offers if offer for tool in offer.by_name]) or ()
    command, file = table.texts("command") or (), table.text("config")
    settings, per_finding = read_settings(table), table.number("per_finding", positive=True)
    table.finish(TOP_LEVEL_KEYS)
    if bool(tools) == bool(command):
        raise table.error("tool", 'or else command is needed, and not both. For example: tool = "ruff"')
    if len(command) == 1 and " " in command[0]:
        raise table.error("command", 'must be a list of words, such as ["mylint", "--sarif"].')
    points = settings.points or Fraction(1)
    config = inside_path(table, "config", file) if file else None
    return LintCheck(
        name, settings, tools, command, config, min((per_finding or points) / points, Fraction(1))
    )
