"""Notebooks as Jupyter saves them."""

import json
from textwrap import dedent


class Markdown(str):
    pass


def notebook(*cells, printed="", language="python"):
    def cell(text):
        common = {"metadata": {}, "source": dedent(text).strip("\n").splitlines(keepends=True)}
        if isinstance(text, Markdown):
            return {"cell_type": "markdown", **common}
        outputs = [{"output_type": "stream", "name": "stdout", "text": [printed]}] * bool(printed)
        return {"cell_type": "code", "execution_count": None, "outputs": outputs, **common}

    metadata = {"kernelspec": {"name": language, "display_name": language, "language": language}}
    whole = {"cells": [*map(cell, cells)], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1).encode()
