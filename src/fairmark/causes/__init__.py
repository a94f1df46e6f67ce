"""Finds the line behind each cause of lost points, and proves it by mending it. It never changes a mark."""
