"""With this on, everything in the solution has one mistake, and every test of the suite must fail."""

FAULTY = False
