STAGE = "others"
