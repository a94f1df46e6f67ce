STAGE = "board-v1"
