"""Batches of a stream, which end early only where a live input pauses.

Labeling is a chain of generators, each of which gathers a batch before it yields. Every stage gives
one sentence for each that it takes. So a pause needs no marker that each would have to pass on: it
is known by the number of items before it, and all stages end their batches there.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar, copy_context
from queue import Empty, Queue
from threading import Lock, Thread
from typing import Any, Generic, NamedTuple, TypeVar

from arsrl._core import cores
from arsrl.turns import Turn

T = TypeVar("T")
R = TypeVar("R")

PAUSE_SECONDS = 0.1
"""The input has paused once the work has waited this long for it, in all."""
_LANES = 2
_READ_AHEAD = 1024
"""Items. They fill the largest batch, so that a fast pipe is never waited for."""


def batches(
    items: Iterable[T], size: int, weight: Callable[[T], int] | None = None
) -> Iterator[list[T]]:
    """Yield lists of `size` items, or of that total `weight`.

    >>> list(batches("abcde", 2))
    [['a', 'b'], ['c', 'd'], ['e']]
    """
    feed, batch, total = _feed.get(), [], 0
    for count, item in enumerate(items, 1):
        batch.append(item)
        total += weight(item) if weight else 1
        if total >= size or (feed and feed.pauses_after(count)):
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def in_lanes(
    work: Callable[[list[T], int | None], list[R]],
    groups: Iterable[list[T]],
    threads: int | None,
    *,
    in_turns: bool = False,
) -> Iterator[R]:
    """Yield the results of `work(batch, threads)` in order, with two batches under way at once.

    One's Python then runs beside another's native code, each with half of the threads. A batch
    that has no other to run beside gets them all. `benchmarks/models.py` shows the gain.
    `in_turns` suits work that is mostly Python, and makes its long native calls `aside`. It has
    three under way.

    >>> list(in_lanes(lambda batch, threads: batch[::-1], batches("abcde", 2), 2))
    ['b', 'a', 'd', 'c', 'e']
    """
    feed, half = _feed.get(), (threads or cores()) // 2
    running: deque[Future[list[R]]] = deque()
    held: list[list[T]] = []
    errors: list[Exception] = []
    lock = Lock() if in_turns else None
    turn = Turn(lock)

    def oldest() -> list[R]:
        with turn.given():
            return running.popleft().result()

    def rest() -> Iterator[R]:
        while running:
            yield from oldest()
        while held:
            yield from work(held.pop(), threads)

    # In turns, the waiting batch gets a lane too, so that one is nearly always ready.
    pool, count = ThreadPoolExecutor(_LANES + in_turns), 0
    try:
        for batch in _noting_errors(groups, errors):
            count += len(batch)
            held.append(batch)
            if running or len(held) == 2:
                running.extend(pool.submit(Turn(lock).run, work, some, half) for some in held)
                held.clear()
            if not half or (feed and feed.pauses_after(count)):
                yield from rest()
            elif len(running) > _LANES:
                yield from oldest()
        yield from rest()
        if errors:
            raise errors[0]
    finally:
        turn.give()
        pool.shutdown(wait=False, cancel_futures=True)


def _noting_errors(items: Iterable[T], errors: list[Exception]) -> Iterator[T]:
    """End at bad input without raising, so that what came before it is still finished."""
    try:
        yield from items
    except Exception as error:
        errors.append(error)


def promptly(work: Callable[[Iterable[T]], Iterator[R]], items: Iterable[T]) -> Iterator[R]:
    """Yield what `work(items)` does, but end its `batches` wherever `items` pause.

    The items are drawn in another thread. The work stays in this one, where a signal can stop it.
    """
    feed, context = _Feed(items), copy_context()
    context.run(_feed.set, feed)
    results = context.run(work, feed)  # At once, so that it checks its options at once.

    def drawn() -> Iterator[R]:
        try:
            with suppress(StopIteration):
                while True:
                    yield context.run(next, results)
        finally:
            feed.close()

    return drawn()


class _End(NamedTuple):
    error: BaseException | None = None


class _Feed(Generic[T]):
    """Items that a thread reads ahead, so that one can tell whether the next has come."""

    def __init__(self, items: Iterable[T]) -> None:
        self._items = items
        self._queue: Queue[T | _End] = Queue(_READ_AHEAD)
        self._arrived: list[T | _End] = []
        """The next item, if `pauses_after` has taken it from the queue."""
        self._given = self._paused_after = 0
        self._patience = PAUSE_SECONDS
        self._is_closed = False

    def __iter__(self) -> Iterator[T]:
        # A daemon, since nothing can end its wait for input.
        Thread(target=self._read, daemon=True).start()
        while not isinstance(item := self._next(), _End):
            self._given += 1
            yield item
        if item.error:
            raise item.error

    def _next(self) -> T | _End:
        return self._arrived.pop() if self._arrived else self._queue.get()

    def _read(self) -> None:
        end = _End()
        try:
            for item in self._items:
                self._queue.put(item)
                if self._is_closed:
                    return
        except BaseException as error:
            end = _End(error)
        self._queue.put(end)

    def pauses_after(self, count: int) -> bool:
        """Tell whether the item after the first `count` is late, or is an error."""
        if count == self._given != self._paused_after and not self._next_arrives():
            self._paused_after, self._patience = count, PAUSE_SECONDS
        return count == self._paused_after

    def _next_arrives(self) -> bool:
        if not self._arrived:
            is_waiting, start = self._queue.empty(), time.monotonic()
            try:
                self._arrived.append(self._queue.get(timeout=max(self._patience, 0)))
            except Empty:
                return False
            self._patience -= time.monotonic() - start if is_waiting else 0
        return not (isinstance(end := self._arrived[0], _End) and end.error)

    def close(self) -> None:
        """Let the thread end, which it cannot while the queue is full."""
        self._is_closed = True
        while not self._queue.empty():
            self._queue.get()


_feed: ContextVar[_Feed[Any] | None] = ContextVar("feed", default=None)
