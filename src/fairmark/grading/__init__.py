"""Whole jobs, made of the earlier stages: grading a class, checking one submission, verifying a grader."""
