"""`arsrl show`: look at a corpus's roles in the terminal or on a page."""

import re
import sys
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options
from arsrl.cli.reporting import say
from arsrl.errors import OptionError
from arsrl.files import text_output
from arsrl.words import Script


def command(
    reading: options.Reading,
    corpus: options.CorpusPath,
    html: Annotated[Path | None, typer.Option(help="Write a page to this file instead.")] = None,
    script: Annotated[
        Script | None, typer.Option(case_sensitive=False, help="Show Arabic in this script alone.")
    ] = None,
    sentences: Annotated[
        str,
        typer.Option(
            metavar="RANGE",
            help="Show only these, counted from 1: 7, 1-20 or 500-.",
            show_default=False,
        ),
    ] = "1-",
) -> None:
    """Show sentences with their roles, in the terminal or on a self-contained page."""

    first, last = _range(sentences)
    everything = reading.read(corpus, outputs=[html])
    rest = islice(everything, first - 1, last)
    head = list(islice(rest, 1))
    if not head and first > 1:
        raise OptionError(f"{corpus} has no sentence {first:,}. Lower --sentences.")
    if not head:
        say(f"{corpus} has no sentences.")
    if html is None:
        from arsrl.render.terminal import print_sentences

        print_sentences(chain(head, rest), script=script, first=first)
        return
    from arsrl.render.pages import write_page

    title = "Standard input" if str(corpus) == "-" else corpus.absolute().name
    with text_output(html) as stream:
        write_page(chain(head, rest), stream, title=title, script=script, first=first)


def _range(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,15})(?:(-)(\d{0,15}))?", text.strip()):
        start, dash, end = match.groups()
        first, last = int(start), int(end or sys.maxsize) if dash else int(start)
        if 1 <= first <= last:
            return first, last
    raise OptionError(f"--sentences cannot be {text!r}. Count from 1, as in 7, 1-20 or 500-.")
