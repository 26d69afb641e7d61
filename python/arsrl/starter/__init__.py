"""A small corpus of invented Arabic news sentences, written and labelled by a language model.

The sentences are in `news/`, one a line, and their words in `lexicon.txt`. docs/starter.md
describes the notation.
"""

from functools import cache
from importlib.resources import files
from typing import Literal, get_args

from arsrl.errors import OptionError
from arsrl.sentence import Sentence
from arsrl.starter.lexicon import Lexicon
from arsrl.starter.reader import read_document

__all__ = ["Part", "sentences"]

Part = Literal["train", "test", "all"]

_TEST_EVERY = 5


def sentences(part: Part = "all") -> list[Sentence]:
    """Return the model-labelled sentences, with text, trees, morphology and roles.

    The test part is every fifth sentence of each document, and the training part the rest.

    >>> sentence = next(s for s in sentences("train") if s.document == "starter/politics")
    >>> [argument.role for argument in sentence.propositions[0].arguments]
    ['ARG0', 'ARGM-TMP', 'ARG1', 'ARGM-LOC']
    """
    if part not in get_args(Part):
        raise OptionError(f"The starter corpus has no part {part!r}. Choose train, test or all.")
    return [
        sentence
        for document in _documents()
        for number, sentence in enumerate(document, 1)
        if part in ("all", "train" if number % _TEST_EVERY else "test")
    ]


@cache
def _documents() -> list[list[Sentence]]:
    folder = files(__name__)
    lexicon = Lexicon((folder / "lexicon.txt").read_text("utf-8-sig"))
    return [
        read_document(file.read_text("utf-8-sig"), file.name, lexicon)
        for file in sorted((folder / "news").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".txt")
    ]
