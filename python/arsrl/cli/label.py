"""`arsrl label`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import model_options, options
from arsrl.cli.progress import counted


def command(
    corpus: Annotated[Path, typer.Argument(help="A file, a folder, or - for standard input.")],
    model: model_options.Model,
    output: options.Output = None,
    to: options.To = "jsonl",
    find_predicates: Annotated[
        bool, typer.Option("--find-predicates", help="Find them even if the input marks its own.")
    ] = False,
    threads: model_options.Threads = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
    morphology: options.Morphology = None,
    trees: options.Trees = None,
    skip_bad: options.SkipBad = False,
) -> None:
    """Label sentences with semantic roles."""
    from arsrl.corpus import read, write
    from arsrl.labeler import load

    sentences = read(
        corpus,
        format=format,
        encoding=encoding,
        morphology=morphology,
        trees=trees,
        skip_bad=skip_bad,
    )
    labelled = load(model).label(sentences, find_predicates=find_predicates, threads=threads)
    write(counted(labelled, "sentences"), output, format=to)
