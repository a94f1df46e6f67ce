STAGE = "piece"
