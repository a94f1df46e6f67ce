STAGE = "turns"
