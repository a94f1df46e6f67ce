"""What a test holds in place of the student's modules, classes, functions and objects."""
