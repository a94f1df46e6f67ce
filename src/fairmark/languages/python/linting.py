from fairmark.languages.capabilities.linting import Linter, Linting

_CHECK = ("ruff", "check", "--no-cache", "--no-fix", "--ignore-noqa", "--output-format", "sarif")

CAPABILITY = Linting(
    {
        "ruff": Linter(
            (*_CHECK, "--config", "{config}"),
            config_names=("ruff.toml", ".ruff.toml", "pyproject.toml"),
            unconfigured=(*_CHECK, "--isolated"),
            install="python -m pip install ruff",
            environment={"RAYON_NUM_THREADS": "1"},
        )
    }
)
