"""What one hand-in may hold. docs/handins.md states these figures."""

MB = 1024 * 1024

# Of the files that are kept.
KEPT_MB = 64
KEPT_FILES = 5_000
# Of all its archives together, junk included: a forgotten virtual environment must fit.
ARCHIVE_MB = 256
ARCHIVE_ENTRIES = 50_000
ARCHIVES = 200
NESTING = 3
PATH_PARTS = 40
PATH_BYTES = 1_000
NAME_BYTES = 255

# The download as a whole, when it is a compressed tar file that must be unpacked to be read.
DOWNLOAD_MB = 16 * 1024
DOWNLOAD_ENTRIES = 2_000_000

# What a platform writes about the hand-ins. Gradescope's metadata holds every attempt's results.
METADATA_MB = 256
METADATA_DEPTH = 100
RECEIPT_MB = 4
# One clone's history: the list of its commits and of the files that they changed.
HISTORY_MB = 16
HISTORY_SECONDS = 60
