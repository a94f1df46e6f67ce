"""C++: the folder c does the work."""
