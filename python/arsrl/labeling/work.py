"""How training runs: its threads, its reports of progress, and two jobs at once."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace
from queue import SimpleQueue
from threading import Event
from typing import TypeVar

from arsrl._core import cores
from arsrl.aliases import Progress
from arsrl.svm.solving import CACHE_MB

A = TypeVar("A")
B = TypeVar("B")


@dataclass(frozen=True)
class Work:
    """Nothing here changes the answers beyond the solver's tolerance."""

    threads: int | None = None
    cache_mb: float = CACHE_MB
    progress: Progress = lambda step, done: None
    device: str = "cpu"
    """Where an encoder runs."""

    def within(self, outer: str) -> "Work":
        return replace(self, progress=lambda step, done: self.progress(f"{outer}: {step}", done))

    def both(self, first: Callable[["Work"], A], second: Callable[["Work"], B]) -> tuple[A, B]:
        """Do two jobs at once, each with half of the threads and the cache.

        Python then runs beside the core. Progress is reported in the caller's thread, and the
        second's only once the first is done.
        """
        threads = self.threads or cores()
        if threads == 1:
            return first(self), second(self)
        reports: SimpleQueue[tuple[str, float] | None] = SimpleQueue()
        abandoned = Event()

        def report(step: str, done: float) -> None:
            if abandoned.is_set():
                raise CancelledError
            reports.put((step, done))

        half = replace(self, cache_mb=self.cache_mb / 2)
        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(second, replace(half, threads=threads // 2, progress=report))
            other.add_done_callback(lambda _: reports.put(None))
            try:
                result = first(replace(half, threads=threads - threads // 2))
                for step, done in iter(reports.get, None):
                    self.progress(step, done)
                return result, other.result()
            finally:
                abandoned.set()
