"""How a command ends: with errors and warnings on standard error, and with no traceback."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from arsrl.errors import ArsrlError, ArsrlNotice, ArsrlWarning, OptionError
from arsrl.files import writing_to
from arsrl.printable import printable

_STDOUT = "standard output"
_BY_SIGNAL = 128
"""A shell adds a signal's number to this for the exit status."""


def say(message: object) -> None:
    """Print a line on standard error."""
    print(printable(str(message)), file=sys.stderr)


def _show(message: Warning | str, *_: object, **__: object) -> None:
    say(f"{'note' if isinstance(message, ArsrlNotice) else 'warning'}: {message}")


@contextmanager
def reported() -> Iterator[None]:
    """Turn expected failures into a message and an exit status: 2 for options, else 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("always", ArsrlWarning)
        warnings.showwarning = _show
        try:
            with writing_to(_STDOUT):
                try:
                    yield
                finally:  # Typer leaves by `sys.exit` even after a success.
                    sys.stdout.flush()
        except ArsrlError as error:
            say(f"error: {error}")
            sys.exit(2 if isinstance(error, OptionError) else 1)
        except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
            _drop_unwritten()
            sys.exit(1)
        except OSError as error:
            say(f"error: {error.filename}: {error.strerror}" if error.filename else error)
            if error.filename == _STDOUT:
                _drop_unwritten()
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(_BY_SIGNAL + signal.SIGINT)


def _drop_unwritten() -> None:
    """Or Python would try standard output again as it exits, and report that too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def stop_cleanly_on_signals() -> None:
    """Make `kill` and a closed terminal unwind the stack as Ctrl-C does, so that it cleans up."""
    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # Under `nohup`, SIGHUP is ignored, and stays so.
    handled = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]

    def stop(number: int, frame: object) -> None:
        for other in handled:  # They often come in pairs, and a second would cut the cleaning.
            signal.signal(other, lambda *_: None)
        sys.exit(_BY_SIGNAL + number)

    for number in handled:
        signal.signal(number, stop)
