"""The files of a suite that have fixed names."""

FILE = "__init__.py"
SETTINGS_FILES = (".cs50.yml", ".cs50.yaml")
