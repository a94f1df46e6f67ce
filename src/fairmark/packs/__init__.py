"""Packs an assignment for use elsewhere: by students, or on Gradescope."""
