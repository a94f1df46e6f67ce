"""The wire format of docs/dev/wire.md. Both the judge and the Python host run this code."""

# The modules that every Python host starts with, in the order of loading.
RESIDENT = ("frames", "identity", "table_values", "columns", "tables", "plain_types", "codec", "pauses")
