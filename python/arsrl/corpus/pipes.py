"""Standard input and other pipes: read only as far as is needed, and kept only if need be."""

import io
import select
import time
import weakref
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

from arsrl.errors import InputError
from arsrl.files import writing_to

_IN_MEMORY = 1 << 20
"""Bytes. What is kept beyond them goes to a temporary file."""


class Pipe:
    """A binary stream that any number of `PipeReader`s read, each from its start."""

    def __init__(self, stream: Any, *, closes: bool) -> None:
        self.keeps = True
        """Once this is false, only one reader can go beyond what has been read."""
        self.may_pause = not stream.seekable()
        # Past any buffer, whose lock a thread that still waits would hold as Python exits.
        self._raw = getattr(stream, "raw", stream)
        self._kept = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  (closed with this pipe)
        weakref.finalize(self, self._kept.close)
        if closes:
            weakref.finalize(self, stream.close)
        self._kept_size = self._size = self._kept.write(stream.read1(_IN_MEMORY))
        self._has_ended = not self._size

    def read_at(self, position: int, size: int, deadline: float | None) -> bytes:
        """Return what has come, up to `size` bytes. Raise `TimeoutError` if none come in time."""
        if position < self._kept_size:
            self._kept.seek(position)
            return self._kept.read(size)
        if position != self._size:
            raise InputError("this input must be read twice, and is a pipe.\nSave it as a file.")
        if self._has_ended:
            return b""
        if deadline is not None and not self._is_ready_by(deadline):
            raise TimeoutError
        data: bytes = self._raw.read(size)
        self._size, self._has_ended = self._size + len(data), not data
        if self.keeps:
            with writing_to(gettempdir()):
                self._kept.seek(0, io.SEEK_END)
                self._kept_size += self._kept.write(data)
                self._kept.flush()
        return data

    def _is_ready_by(self, deadline: float) -> bool:
        try:
            ready, _, _ = select.select([self._raw], [], [], max(deadline - time.monotonic(), 0))
        except (OSError, ValueError):  # Windows can only wait for sockets.
            return True
        return bool(ready)


class PipeReader(io.RawIOBase):
    """One pass over a pipe. It waits for more only until its `deadline`, if it has one."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._position = pipe, 0
        self.deadline: float | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pipe.read_at(self._position, len(buffer), self.deadline)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
