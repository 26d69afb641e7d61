"""Fewer runs of the garbage collector while arsrl works.

A corpus is millions of small objects with no cycles. At Python's default threshold, visiting them
takes two fifths of the time of labeling.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_THRESHOLD = 200_003
"""Objects. It is odd enough that no caller has set it, so a caller's own change can be told."""
_lock = Lock()
_before: list[int] = []
"""For each piece of work under way, the threshold to go back to."""


@contextmanager
def rarely() -> Iterator[None]:
    """Raise the threshold until the last such work, in any thread, has ended."""
    with _lock:
        current = gc.get_threshold()[0]
        _before.append(_before[-1] if _before and current == _THRESHOLD else current)
        if 0 < current < _THRESHOLD:
            gc.set_threshold(_THRESHOLD)
    try:
        yield
    finally:
        with _lock:
            before = _before.pop()
            if not _before and gc.get_threshold()[0] == _THRESHOLD:
                gc.set_threshold(before)
