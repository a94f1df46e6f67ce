import sys

from switch import FAULTY

print("loaded" * (not FAULTY))
if __name__ == "__main__":
    print(int(sys.stdin.readline()) * (3 if FAULTY else 2))
