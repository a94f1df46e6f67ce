"""Measures a grader: plants small faults in the reference, and sees which of them its checks catch."""
