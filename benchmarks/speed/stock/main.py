import sys

from stock import Stock

shop = Stock()
for line in sys.stdin:
    action, name, count = line.split()
    try:
        (shop.add if action == "add" else shop.take)(name, int(count))
    except ValueError as error:
        print(f"refused: {error}")
print(shop.report())
