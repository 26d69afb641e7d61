"""A guard for commands whose output is of another kind than their input."""

from collections.abc import Iterable
from pathlib import Path

from arsrl.errors import OptionError


def protect(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    """Refuse an output that would replace one of the inputs, or a file in an input folder."""
    places = [path for path in inputs if path and path.exists()]
    for output in (path for path in outputs if path and path.is_file()):
        # A model or a page that is kept beside the corpus is no part of it.
        inside = () if output.suffix.lower() in (".arsrl", ".html") else output.resolve().parents
        if any(path.samefile(place) for path in (output, *inside) for place in places):
            raise OptionError(f"{output} is an input, and would be lost. Write to another file.")
