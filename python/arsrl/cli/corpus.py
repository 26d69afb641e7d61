"""`arsrl corpus`."""

from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options


def command(
    output: options.Output = None,
    sources: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Download nothing: this folder has a subfolder for each source, such as a clone "
            "or an unpacked archive.",
        ),
    ] = None,
) -> None:
    """Write arabic-roles, the open corpus of model-labelled roles, as JSONL.

    Its text comes from NTREX-128, UD Arabic PUD and Arabic Wikipedia, which are downloaded once.
    """
    from arsrl.arabic_roles import build
    from arsrl.cli.reporting import say
    from arsrl.corpus.writing import output_format
    from arsrl.errors import OptionError

    if output_format(output, None) != "jsonl":
        raise OptionError(f"the corpus is JSONL. End the name {output} with .jsonl.")
    count = build(output, sources=sources, report=say)
    say(f"Wrote {count:,} sentences, under CC BY-SA 4.0. Their roles are model-labelled.")
