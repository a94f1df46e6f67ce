"""The ways to break a rule of the game."""
