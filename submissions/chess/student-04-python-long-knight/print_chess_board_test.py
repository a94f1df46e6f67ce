from escacs import ChessBoard

ChessBoard().paint()
