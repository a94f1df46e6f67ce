"""Jupyter notebooks, which are graded as the script that their code cells make."""
