"""`arsrl convert`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options
from arsrl.errors import OptionError


def command(
    reading: options.Reading,
    corpus: options.CorpusPath,
    to: options.To = None,
    output: options.Output = None,
    output_dir: Annotated[
        Path | None, typer.Option(help="With --to brat: the folder to add the documents to.")
    ] = None,
) -> None:
    """Write a corpus in another format, and say what that format drops."""
    from itertools import chain, islice

    from arsrl.cli.reporting import say
    from arsrl.corpus import write
    from arsrl.corpus.writing import output_format

    format = output_format(output, to)
    if (format == "brat") != (output_dir is not None) or (output and output_dir):
        raise OptionError("--to brat writes to --output-dir, and every other format to --output.")
    output = output_dir or output
    sentences = iter(reading.read(corpus, outputs=[output]).read_once())
    first = list(islice(sentences, 1))
    write(chain(first, sentences), output, format=format)
    if not first:
        say("The corpus has no sentences.")
