"""The Python host. It runs inside the sandbox, and imports little: each check forks it."""
