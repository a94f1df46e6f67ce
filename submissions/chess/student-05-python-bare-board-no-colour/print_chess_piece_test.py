import figures

print(figures.Rock())
