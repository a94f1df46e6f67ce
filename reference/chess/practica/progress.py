STAGE = "check"
