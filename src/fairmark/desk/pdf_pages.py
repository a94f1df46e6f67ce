"""Draws a PDF's pages as pictures, so that a browser never gets its scripts, links or forms.

Each page is drawn by a process of its own, so a file that hangs or crashes PDFium costs only that page.
"""

import contextlib
import subprocess
import sys

_SECONDS, _MOST_MEMORY = 20, 2 * 1024**3
_LONGEST_SIDE = 2000


class UnreadablePdf(Exception):
    pass


def page_count(pdf: bytes) -> int:
    return int(_in_a_process(pdf))


def page_picture(pdf: bytes, number: int) -> bytes:
    """A PNG. Pages count from 0."""
    return _in_a_process(pdf, str(number))


def _in_a_process(pdf: bytes, *arguments: str) -> bytes:
    # -P keeps this folder and the working one off the module path.
    command = [sys.executable, "-P", __file__, *arguments]
    try:
        return subprocess.run(command, input=pdf, capture_output=True, check=True, timeout=_SECONDS).stdout
    except subprocess.SubprocessError:
        raise UnreadablePdf("This PDF cannot be drawn: it is damaged, locked or too heavy.") from None


def _main() -> None:
    import pypdfium2

    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    if len(sys.argv) == 1:
        print(len(document))
        return
    page = document[int(sys.argv[1])]
    picture = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
    picture.save(sys.stdout.buffer, "PNG", compress_level=1)


if __name__ == "__main__":
    _main()
