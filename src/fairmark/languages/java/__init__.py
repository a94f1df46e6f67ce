"""Java: a warm compiler in the judge, and a JVM in the sandbox that loads the classes anew for each check."""
