"""The marking desk: a page on this machine where people mark what the checks cannot."""
