"""What all proxies share: a mark, and the session of the check that is running."""

from typing import TYPE_CHECKING

from fairmark.attempts.context import current

if TYPE_CHECKING:
    from fairmark.boundary.session import Session


class Remote:
    __slots__ = ()


def is_remote(value: object) -> bool:
    return issubclass(type(value), Remote)


def session_now() -> "Session":
    attempt = current()
    if attempt.session is None:
        from fairmark.boundary.session import Session

        attempt.session = Session(attempt)
    return attempt.session
