STAGE = "free-move"
