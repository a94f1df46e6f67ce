"""The wire format of docs/wire.md. Both the judge and the Python host run this code."""
