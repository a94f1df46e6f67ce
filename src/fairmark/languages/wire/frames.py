"""Messages to bytes and back."""

from __future__ import annotations

# The json package takes longer to import than a check takes to run; its C core does all that we need.
import _json
from sys import getrecursionlimit
from sys import setrecursionlimit as setrecursionlimit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = 4
_USUAL_LIMIT = 1000
# Reading a longer message takes long enough for the judge to be told when it is done.
LARGE = 64 * 1024
LARGEST = 64 * 1024 * 1024
# Frames of the stack for one message: enough for lists 2,000 deep. The judge can read all that a host sends.
HOSTS_ROOM, JUDGES_ROOM = 10_000, 12_000


def make_room(frames: int) -> int:
    """Coding is recursive, and a linked list made of pairs is far deeper than the usual limit.

    Returns the recursion limit that the caller must put back. A `with` would slow every small call.
    """
    before = getrecursionlimit()
    try:
        # No more under a limit that was raised, or the C stack would overflow instead.
        setrecursionlimit(_USUAL_LIMIT + frames)
    except RecursionError:
        setrecursionlimit(before + _USUAL_LIMIT)
    return before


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


def unpack(body: bytes | bytearray, room: int = HOSTS_ROOM) -> dict[str, Any]:
    limit = make_room(room)
    try:
        message, _ = _scan(body.decode("utf-8"), 0)
    except (StopIteration, SystemError):
        raise ValueError("not JSON") from None
    finally:
        setrecursionlimit(limit)
    if type(message) is not dict:
        raise ValueError("not a message")
    return message
