import sys

from board import ChessBoard
from pieces import Rook

print("*** ESCACS ***")
board = ChessBoard()
while True:
    board.paint()
    line = input("Blanques> " if board.whiteTurn else "Negres> ")
    if line == "-1":
        print("Fins aviat!")
        sys.exit(1)
    start, end = line.split()
    if board.at(start) is None:
        print(f"Error! No hi ha cap peça a {start.upper()}!")
    elif not board.legal(start, end):
        print("Moviment impossible")
    else:
        name = "Torre" if type(board.at(start)) is Rook else "La peça"
        print(f"{name} es mou de {start.upper()} a {end.upper()}")
        board.move(start, end)
        if board.mated():
            print("Checkmate!")
            break
