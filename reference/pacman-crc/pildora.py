"""Cards: Píldora, PíldoraN and PíldoraM. Contracts 5, appearing, and 6, being eaten."""

from abc import ABC, abstractmethod
from collections import Counter

from posicion import Posicion


class Pildora(ABC):
    def __init__(self, existencias: Counter[str]) -> None:
        """The pills of one maze share `existencias`: how many of each kind are left."""
        self._existencias = existencias
        self.posicion: Posicion | None = None

    @property
    @abstractmethod
    def simbolo(self) -> str: ...

    @property
    @abstractmethod
    def valor(self) -> int: ...

    def aparece(self, posicion: Posicion) -> None:
        self.posicion = posicion
        self._existencias[self.simbolo] += 1

    def desaparece(self) -> None:
        self.posicion = None

    def decrementa(self, n: int) -> None:
        self._existencias[self.simbolo] -= n


class PildoraN(Pildora):
    """The plain pill."""

    simbolo = "."
    valor = 10


class PildoraM(Pildora):
    """The power pill."""

    simbolo = "o"
    valor = 50
