"""One folder for each kind of check."""
