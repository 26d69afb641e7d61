"""The built-in corpus: invented Arabic news sentences, written and labelled by a language model."""

from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, get_args

from arsrl.corpus import jsonl
from arsrl.corpus.source import Fault, Source
from arsrl.errors import unknown
from arsrl.sentence import Place, Sentence

Part = Literal["train", "test", "all"]

_FILE = Path(__file__).parent.parent / "starter" / "sentences.jsonl"
_TEST_EVERY = 5


def sentences(part: Part = "all") -> list[Sentence]:
    """Return the model-labelled sentences, with text, trees, morphology and roles.

    The test part is every fifth sentence of each document, and the training part the rest.

    >>> sentence = next(s for s in sentences("train") if s.document == "starter/politics")
    >>> [argument.role for argument in sentence.propositions[0].arguments]
    ['ARG0', 'ARGM-TMP', 'ARG1', 'ARGM-LOC']
    """
    if part not in get_args(Part):
        raise unknown("part of the starter corpus", part, get_args(Part))
    return [
        sentence
        for _, document in groupby(_read(), key=lambda sentence: sentence.document)
        for number, sentence in enumerate(document, 1)
        if part in ("all", "train" if number % _TEST_EVERY else "test")
    ]


@cache
def _read() -> list[Sentence]:
    found = []
    for line, item in enumerate(jsonl.read(Source(_FILE, "utf-8")), 1):
        if isinstance(item, Fault):
            raise item
        # Not the file's path: a model keeps its examples' places, and must be alike everywhere.
        found.append(replace(item, source=Place("starter", line)))
    return found
