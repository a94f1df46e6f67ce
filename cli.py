"""`python cli.py ...` is `fairmark ...`, straight from a checkout."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.join(os.path.dirname(os.path.realpath(__file__)), "src"))
    from fairmark.cli import main

    main()
