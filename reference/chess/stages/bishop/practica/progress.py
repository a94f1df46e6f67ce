STAGE = "bishop"
