"""Output files that are written whole or not at all."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

StrPath = str | os.PathLike[str]


@contextmanager
def writing_to(name: StrPath) -> Iterator[None]:
    """Give a name to the error of a full disk, which the system reports without one."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = str(name)
        raise


def is_replaceable(path: StrPath) -> bool:
    """A device or a pipe cannot be replaced, and /dev/stdout must not be, wherever it leads."""
    target = Path(path)
    is_descriptor = re.fullmatch(r"-|/dev/std\w+|/(dev|proc/\w+)/fd/\d+", target.as_posix())
    return not is_descriptor and (target.is_file() or not target.exists())


@contextmanager
def binary_output(path: StrPath) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` once the block ends without an error.

    Enter the block before long work, so that a path that cannot be written fails at once.
    `-` is standard output.
    """
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a folder; name a file", str(path))
    if not is_replaceable(target):
        with writing_to(path), target.open("ab") as stream:
            yield stream
        return
    target = target.resolve()
    temporary = target.with_name(f".arsrl-{os.urandom(6).hex()}.tmp")
    try:
        with writing_to(path), temporary.open("xb") as stream:
            yield stream
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        if error.filename == str(temporary):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):  # It is not there after a success, or if it could not be made.
            temporary.unlink()


@contextmanager
def data_output(path: StrPath) -> Iterator[BinaryIO]:
    """Like `binary_output`, but a name that ends in `.gz` is compressed."""
    with binary_output(path) as stream:
        if not str(path).lower().endswith(".gz"):
            yield stream
            return
        import gzip

        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=stream, mtime=0) as packed:
            yield cast(BinaryIO, packed)


@contextmanager
def text_output(path: StrPath | None) -> Iterator[TextIO]:
    """Like `data_output`, for UTF-8 text. `None` and `-` mean standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    with data_output(path) as stream, io.TextIOWrapper(stream, "utf-8", newline="\n") as text:
        yield text
