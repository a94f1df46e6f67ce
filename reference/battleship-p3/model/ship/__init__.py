"""The 2D game: its coordinates, its board and the ships."""
