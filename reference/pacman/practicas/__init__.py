"""PacMan on the console. The game is `practica1`; the rules are in `tablero`."""
