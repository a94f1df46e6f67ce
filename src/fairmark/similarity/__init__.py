"""Finds submissions that are alike. It is evidence for a person, and changes no mark."""
