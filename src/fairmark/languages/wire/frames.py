"""Messages to bytes and back."""

from __future__ import annotations

# The json package takes longer to import than a check takes to run; its C core does all that we need.
import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = 4
LARGEST = 64 * 1024 * 1024


class _Options:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


_core: Any = _json
_scan = _core.make_scanner(_Options)
_write = _core.make_encoder(None, None, _json.encode_basestring_ascii, None, ":", ",", False, False, True)


def pack(message: dict[str, Any]) -> bytes:
    body = "".join(_write(message, 0)).encode("ascii")
    return len(body).to_bytes(HEADER, "big") + body


def unpack(body: bytes | bytearray) -> dict[str, Any]:
    try:
        message, _ = _scan(body.decode("utf-8"), 0)
    except (StopIteration, SystemError):
        raise ValueError("not JSON") from None
    if type(message) is not dict:
        raise ValueError("not a message")
    return message
