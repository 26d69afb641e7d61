"""`arsrl convert`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options


def command(
    corpus: Annotated[Path, typer.Argument(help="A file, a folder, or - for standard input.")],
    to: options.To = "jsonl",
    output: options.Output = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    morphology: options.Morphology = None,
    trees: options.Trees = None,
    skip_bad: options.SkipBad = False,
) -> None:
    """Write a corpus in another format, and say what that format drops."""
    from itertools import chain, islice

    from arsrl.cli.reporting import say
    from arsrl.corpus import read, write

    sentences = iter(
        read(
            corpus,
            format=format,
            encoding=encoding,
            morphology=morphology,
            trees=trees,
            skip_bad=skip_bad,
        )
    )
    first = list(islice(sentences, 1))
    write(chain(first, sentences), output, format=to)
    if not first:
        say("The corpus has no sentences.")
