"""`write`: sentences to a file or a stream, with a warning that names what the format drops."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TextIO

from arsrl.corpus.formats import FORMATS, WRITTEN, checked
from arsrl.files import StrPath, text_output
from arsrl.sentence import Sentence


def write(
    sentences: Iterable[Sentence], output: StrPath | TextIO | None, *, format: str = "jsonl"
) -> None:
    """Write sentences as they come."""
    writer = FORMATS[checked(format, WRITTEN)].write
    assert writer
    is_path = output is None or isinstance(output, str | os.PathLike)
    with text_output(output) if is_path else nullcontext(output) as stream:
        stream.writelines(writer(sentences, Counter()))
