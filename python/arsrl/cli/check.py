"""`arsrl check`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options


def command(
    corpus: Annotated[Path, typer.Argument(help="A file, a folder, or - for standard input.")],
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    morphology: options.Morphology = None,
    trees: options.Trees = None,
) -> None:
    """List every problem in a corpus, then count what it holds."""
    from arsrl.corpus import read
    from arsrl.corpus.counts import Counts
    from arsrl.errors import InputError
    from arsrl.printable import printable

    counts, problems = Counts(), 0
    opened = read(corpus, format=format, encoding=encoding, morphology=morphology, trees=trees)
    for item in opened.items():
        if isinstance(item, InputError):
            print(printable(str(item)), end="\n\n")
            problems += 1
        else:
            counts.add(item)
    print(counts, flush=True)
    if problems:
        raise InputError(
            f"{corpus} has {problems:,} problem{'s' * (problems > 1)}, left out of the counts."
            "\nCorrect them, or pass --skip-bad to the command that reads the corpus."
        )
