"""For languages that tests cannot call: a hand-in is built by commands, and run as a whole program."""
