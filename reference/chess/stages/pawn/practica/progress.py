STAGE = "pawn"
