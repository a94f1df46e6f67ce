from escacs import Rock

print(Rock(True))
