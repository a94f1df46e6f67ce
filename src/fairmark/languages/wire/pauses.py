"""Knows a "Press Enter to exit" when it sees one, for the judge and for a host that asks it."""

_PRESS = ("press", "hit ", "puls", "presion", "prem", "pitj")
_KEYS = ("enter", "return", "key", "intro", "tecla", "retorn")
_TO_LEAVE = ("to exit", "to quit", "to close", "to finish", "para salir", "per sortir")


def asks_for_a_key(prompt: str) -> bool:
    words = prompt.lower()
    return any(key in words for key in _KEYS) and any(verb in words for verb in _PRESS + _TO_LEAVE)
