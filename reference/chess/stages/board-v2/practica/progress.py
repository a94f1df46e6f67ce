STAGE = "board-v2"
