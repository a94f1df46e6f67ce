"""Loads the sound parts of a module. It is sent into the sandbox only once an import has failed."""
