"""A corpus as one page that needs no network, and a sentence as a notebook's output."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from arsrl.errors import InputError
from arsrl.render.markup import Drawing
from arsrl.render.words import visible
from arsrl.sentence import Sentence
from arsrl.words import Script

# A browser needs about a second to open each thousand news sentences (benchmarks/pages.py).
MAX_SENTENCES = 2_000
MAX_CHARACTERS = 128_000_000


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("arsrl.render", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["visible"] = visible
    return environment


def write_page(
    sentences: Iterable[Sentence],
    stream: TextIO,
    *,
    title: str,
    script: Script | None = None,
    first: int = 1,
) -> None:
    """Write the page of `sentences`, numbered from `first`."""
    shown = list(islice(sentences, MAX_SENTENCES + 1))
    if len(shown) > MAX_SENTENCES:
        raise InputError(
            f"A page holds up to {MAX_SENTENCES:,} sentences, and this corpus has more.\n"
            f"Choose a part for each page, such as --sentences {first}-{first + 999}."
        )
    arguments = [a for s in shown for p in s.propositions for a in p.arguments]
    page = (
        templates()
        .get_template("corpus.html")
        .generate(
            title=title,
            drawings=enumerate((Drawing(sentence, script) for sentence in shown), first),
            sentences=len(shown),
            roles=sorted({argument.role for argument in arguments}),
            probabilities=any(argument.probability is not None for argument in arguments),
        )
    )
    stream.writelines(bounded(page, "Choose fewer sentences with --sentences."))


def bounded(page: Iterable[str], advice: str) -> Iterator[str]:
    """Pass a page on until it outgrows a browser, as a few huge sentences can make it."""
    size = 0
    for part in page:
        size += len(part)
        if size > MAX_CHARACTERS:
            raise InputError(f"The page would pass {MAX_CHARACTERS:,} characters.\n{advice}")
        yield part


def notebook_html(sentence: Sentence) -> str:
    """Return a sentence with styles that touch nothing else, and with no script."""
    return templates().get_template("notebook.html").render(drawing=Drawing(sentence), number=None)
