from pieces import Rook

print("La torre:", Rook("b"))
