"""Marks the students of a class, several at once, and gives their results in order."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from fairmark.grading.judges import Judges
from fairmark.grading.marker import Marked
from fairmark.model.handins import Handin

# This many results may wait behind a slow one, which bounds the memory used.
_WAITING_PER_JOB = 64


def in_order(
    mark: Callable[[Handin], Marked], handins: Sequence[Handin], judges: Judges, advance: Callable[[], None]
) -> Generator[Marked, None, None]:
    """Each thread only waits for a judge, which is a process here or on a cluster."""
    with ThreadPoolExecutor(judges.size) as executor:
        waiting: deque[Future[Marked]] = deque()
        try:
            for handin in handins:
                waiting.append(executor.submit(mark, handin))
                waiting[-1].add_done_callback(lambda _: advance())
                if len(waiting) > _WAITING_PER_JOB * judges.size:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            judges.close()
            raise
