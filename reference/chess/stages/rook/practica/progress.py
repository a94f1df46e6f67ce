STAGE = "rook"
