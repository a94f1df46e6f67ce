import figures

figures.ChessBoard().paint()
