"""Battleship: coordinates, ships and a board."""
