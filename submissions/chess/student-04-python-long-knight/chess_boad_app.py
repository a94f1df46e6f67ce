from escacs import ChessBoard

board = ChessBoard()
board.paint()
while True:
    first, second = input().upper().split()
    if first == "-1":
        break
    print()
    board.move(first, second)
    board.paint()
