"""Where a test's imports and library calls are turned towards the submission."""
