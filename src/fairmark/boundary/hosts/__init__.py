"""The messages to and from a host, and what it may do with the objects that a test lends it."""
