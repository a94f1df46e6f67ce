from board import ChessBoard

print("Taulell inicial")
ChessBoard().paint()
