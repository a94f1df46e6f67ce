"""One module for each way that a class's files are named. Each sorts the top level into candidates."""
