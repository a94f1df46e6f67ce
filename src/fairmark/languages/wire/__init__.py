"""The wire format of docs/dev/wire.md. Both the judge and the Python host run this code."""
