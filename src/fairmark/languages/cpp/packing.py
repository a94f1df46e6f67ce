from fairmark.languages.c.packing import CAPABILITY

__all__ = ["CAPABILITY"]
