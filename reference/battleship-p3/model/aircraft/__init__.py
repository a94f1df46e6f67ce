"""The 3D game: its coordinates, its board and the aircraft."""
