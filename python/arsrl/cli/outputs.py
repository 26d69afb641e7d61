"""A guard for commands whose output is of another kind than their input."""

from collections.abc import Iterable
from pathlib import Path

from arsrl.errors import OptionError


def protect(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    """Refuse an output that would replace one of the inputs."""
    files = [path for path in inputs if path and path.is_file()]
    for output in outputs:
        if output and output.exists() and any(map(output.samefile, files)):
            raise OptionError(f"{output} is an input, and would be lost. Write to another file.")
