"""What 2D and 3D Battleship have in common."""
