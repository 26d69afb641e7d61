"""`arsrl convert`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options
from arsrl.cli.inputs import noting_if_empty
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
    from arsrl.corpus import write
    from arsrl.corpus.writing import output_format

    format = output_format(output, to)
    if (format == "brat") != (output_dir is not None) or (output and output_dir):
        raise OptionError("--to brat writes to --output-dir, and every other format to --output.")
    output = output_dir or output
    sentences = reading.read(corpus, outputs=[output]).read_once()
    write(noting_if_empty(sentences), output, format=format)
