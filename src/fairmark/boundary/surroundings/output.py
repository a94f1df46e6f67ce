"""Passes on what the student's code prints, so that each way of capturing sees what it would anywhere."""

import codecs
import contextlib
import io
import sys
from typing import Any

from fairmark.languages.host import Host


class ReplacedStream:
    """What the test finds in `sys.stdout`, say, while the student's code has put something else there."""

    def __init__(self, original: Any, closed: bool) -> None:
        self.original = original
        self.closed = closed

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)


def tests_stream(name: str) -> Any:
    stream = getattr(sys, name)
    return stream.original if type(stream) is ReplacedStream else stream


class Output:
    def __init__(self, host: Host) -> None:
        self._written = {"stdout": host.stdout, "stderr": host.stderr}
        self._passed_on = dict.fromkeys(self._written, 0)
        self._decoders = {name: codecs.getincrementaldecoder("utf-8")("replace") for name in self._written}

    def pass_on(self, message: dict[str, Any], captured: tuple[str, ...], quiet: bool) -> None:
        for name, written in self._written.items():
            if len(written) == self._passed_on[name]:
                continue
            data, self._passed_on[name] = bytes(written[self._passed_on[name] :]), len(written)
            stream = tests_stream(name)
            if name in captured and not _is_the_descriptor(stream):
                # Only what went through `sys.stdout` itself, and never more than the output limit let by.
                data = str(message.get(name, ""))[: len(data)].encode("latin-1", "replace")
            if (text := self._decoders[name].decode(data)) and not quiet:
                with contextlib.suppress(ValueError):
                    stream.write(text)


def _is_the_descriptor(stream: object) -> bool:
    """True for `capfd`, which takes the output of other programs too."""
    return type(stream).__name__ == "EncodedFile" and not isinstance(getattr(stream, "buffer", 0), io.BytesIO)
