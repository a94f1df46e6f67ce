"""The keys that every kind of check takes."""

import re

from fairmark.model.assignment import LIMIT_KEYS, Settings
from fairmark.toml_table import Table

TOP_LEVEL_KEYS = frozenset(
    "title main languages modules provided requires locale must_compile cap profiles".split()  # noqa: SIM905
)


def read_limits(table: Table) -> dict[str, float]:
    found = {key: table.number(key, positive=True) for key in LIMIT_KEYS}
    table.finish(TOP_LEVEL_KEYS)
    return {key: float(value) for key, value in found.items() if value is not None}


def read_settings(table: Table) -> Settings:
    # A limit may stand in the check's own table, or in a `limits` table under it.
    beside = {key: float(value) for key in LIMIT_KEYS if (value := table.number(key, positive=True))}
    return Settings(
        title=table.text("title"),
        points=table.number("points"),
        hidden=table.flag("hidden"),
        hint=table.text("hint"),
        group=table.text("group"),
        profile=table.text("profile"),
        stage=table.text("stage"),
        until=table.text("until"),
        replaced_by=table.texts("replaced_by"),
        credit=table.text("credit"),
        void=table.text("void"),
        limits={**beside, **read_limits(table.table("limits"))},
    )


def is_pattern(name: str) -> bool:
    return "*" in name


def matches(pattern: str, check_id: str) -> bool:
    """Only `*` is special, since ids hold brackets. A file, class or test also matches what is in it."""
    if not is_pattern(pattern):
        return check_id == pattern or check_id.startswith((f"{pattern}::", f"{pattern}["))
    expression = ".*".join(map(re.escape, pattern.split("*")))
    return re.fullmatch(expression + r"(\[.*\])?", check_id, re.DOTALL) is not None


def inside_path(table: Table, key: str, path: str) -> str:
    """A path that stays within the working folder, with forward slashes."""
    parts = [part for part in path.replace("\\", "/").split("/") if part != "."]
    if not parts or "" in parts[:-1] or ".." in parts or ":" in parts[0]:
        raise table.error(key, f"cannot hold '{path}'. Use a relative path, such as data/words.txt.")
    return "/".join(filter(None, parts))
