"""Threads that take turns at Python, and run together only in the core.

The interpreter's own lock changes hands at almost every numpy call. That costs two threads which
label a tenth of their time; see `benchmarks/release.py`. Turns are only a courtesy: a thread
that has waited long goes on without any, so an idle or a forgotten holder stops nobody.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 0.25
"""Seconds. A batch's longest stretch of Python takes a fifth of this."""


class Turn:
    """One thread's claim on a `lock` that several share. With no lock, nobody ever waits."""

    def __init__(self, lock: "Lock | None") -> None:
        self._lock, self._held = lock, False

    def take(self) -> None:
        self._held = self._lock is not None and self._lock.acquire(timeout=_PATIENCE)
        if not self._held:
            self._lock = None

    def give(self) -> None:
        if self._lock and self._held:
            self._held = False
            self._lock.release()

    @contextmanager
    def given(self) -> Iterator[None]:
        self.give()
        yield
        self.take()

    def run(self, work: Callable[..., T], *arguments: object) -> T:
        """Do `work` in this turn, but for what it does `aside`."""
        token = _turn.set(self)
        self.take()
        try:
            return work(*arguments)
        finally:
            self.give()
            _turn.reset(token)


_turn: ContextVar[Turn | None] = ContextVar("turn", default=None)


def aside() -> AbstractContextManager[None]:
    """Let another thread have its turn during a long call into the core."""
    return (_turn.get() or Turn(None)).given()
