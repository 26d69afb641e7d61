"""Errors and warnings as the command line shows them: on standard error, with no traceback."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from arsrl.errors import ArsrlError, ArsrlWarning, OptionError
from arsrl.printable import printable


def say(message: object) -> None:
    """Print a line on standard error."""
    print(printable(str(message)), file=sys.stderr)


@contextmanager
def reported() -> Iterator[None]:
    """Turn expected failures into a message and an exit status: 2 for options, else 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", ArsrlWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        try:
            yield
            sys.stdout.flush()
        except ArsrlError as error:
            say(f"error: {error}")
            sys.exit(2 if isinstance(error, OptionError) else 1)
        except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except OSError as error:
            say(f"error: {error.filename}: {error.strerror}" if error.filename else error)
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
