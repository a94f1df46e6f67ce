"""One run of one check: its context, what it saw, and how it ends."""
