"""The ten stages share this one program: progress.py says how far it has got."""

from practica.progress import STAGE

STAGES = ("piece", "board-v1", "board-v2", "free-move", "rook", "bishop", "others", "turns", "pawn", "check")


def reached(stage: str) -> bool:
    return STAGES.index(stage) <= STAGES.index(STAGE)
