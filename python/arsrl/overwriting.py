"""The guard that keeps an output from replacing, or joining, what the same command reads."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from arsrl.errors import OptionError
from arsrl.files import StrPath

_STDIN, _STDOUT = 0, 1
_NEVER_A_CORPUS = (".arsrl", ".html", ".toml")
"""A model, a page and a recipe may be kept in a corpus's folder."""


def protect(
    outputs: Iterable[StrPath | None],
    *,
    files: Iterable[StrPath | None],
    folders: Iterable[Path | None] = (),
) -> None:
    """Refuse an output that is one of `files` under any name, or that lies in one of `folders`.

    An output of `None` or `-` is standard output, and a file of `-` is standard input. Either may
    have been redirected. Inputs that are `None`, or that are not there, are passed over.
    """
    paths = [Path(file) for file in files if file]
    stored = (_STDIN if str(path) == "-" else path for path in paths if not path.is_dir())
    read = set(map(_identity, stored)) - {None}
    named = [folder for folder in folders if folder and folder.is_dir()]
    # A link can bring another folder into a corpus.
    linked = {path.parent for path in paths if any(map(path.parent.is_relative_to, named))}
    read_folders = {_identity(folder): folder for folder in (*linked, *named)}
    for output in (Path(output or "-") for output in outputs):
        is_stdout = str(output) == "-"
        if _identity(_STDOUT if is_stdout else output) in read:
            name = "standard output" if is_stdout else output
            raise OptionError(f"{name} is an input, and would be lost. Write to another file.")
        if is_stdout or output.suffix.lower() in _NEVER_A_CORPUS:
            continue
        # If the output is a link, both it and its target are places that a reader finds it in.
        target, home = Path(os.path.realpath(output)), Path(os.path.realpath(output.parent))
        beside_link = [home, *home.parents] if output.is_symlink() else []
        for place in (target, *target.parents, *beside_link):
            if folder := read_folders.get(_identity(place)):
                raise OptionError(
                    f"{output} is inside the input, {folder}, where it could replace a file of "
                    "the corpus or be read as one.\nWrite outside that folder."
                )


def _identity(file: Path | int) -> tuple[int, int] | None:
    """Return what all the names of a file or folder share. Devices and pipes hold nothing."""
    try:
        status = os.stat(file)  # noqa: PTH116  (it may be a descriptor)
    except OSError:
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None
