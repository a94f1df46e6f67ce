"""`python cli.py ...` is `fairmark ...`, straight from a checkout."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent / "src"))
    from fairmark.cli import main

    main()
