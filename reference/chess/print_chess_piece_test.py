"""Prints one piece."""

from practica import Rock

if __name__ == "__main__":
    print(Rock(white=True))
