"""Java: a warm compiler in the judge, and one JVM in the sandbox that loads the classes anew for each check."""
