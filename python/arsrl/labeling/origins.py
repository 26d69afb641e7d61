"""Where each support vector came from. A model holds the place, and only the corpus the words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple

import msgspec
import numpy as np

from arsrl.arabic import reduced_tag
from arsrl.errors import ModelError
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.sentence import Sentence, Span

_WORDS_SHOWN = 12

Texts = Mapping[str, str]
"""A corpus's sentences, by their digests."""


class Origin(NamedTuple):
    """In a model it is one line, with tabs between the fields."""

    label: str
    source: str
    lemma: str
    words: str
    """Empty, except in a model trained in format 1, whose lines end here."""
    start: int = 0
    end: int = 0
    """The constituent's tokens."""
    digest: str = ""
    """Of the sentence's text, so that it is found wherever it has moved, and only if unchanged."""
    text_start: int = 0
    text_end: int = 0
    """The constituent's characters, which hold even if the corpus is split into other tokens."""

    @classmethod
    def read(cls, line: bytes) -> "Origin":
        try:
            return msgspec.convert(line.decode().split("\t"), cls, strict=False)
        except ValueError as error:
            raise ModelError(f"a support vector's origin is malformed: {error}.") from None

    def words_in(self, texts: Texts) -> str | None:
        if self.digest not in texts:
            return self.words or None
        words = texts[self.digest][self.text_start : self.text_end].split()
        return " ".join(words[:_WORDS_SHOWN]) + " …" * (len(words) > _WORDS_SHOWN)


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _words(sentence: Sentence) -> list[str]:
    return [token.word or reduced_tag(token.tag or "X") for token in sentence.tokens]


def texts_of(corpus: Iterable[Sentence]) -> Texts:
    both = (text for s in corpus for text in (s.text, " ".join(_words(s))))
    return {_digest(text): text for text in both if text}


def _located(parse: Parse) -> tuple[str, list[Span]]:
    """Return the digest of a sentence as typed, or else of its words, and each token's place."""
    sentence = parse.sentence
    offsets = [token.offsets for token in sentence.tokens if token.offsets]
    if sentence.text and len(offsets) == len(sentence.tokens):
        return _digest(sentence.text), offsets
    words = _words(sentence)
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    offsets = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return _digest(" ".join(words)), offsets


def origins_of(frames: Sequence[Frame], labels: Sequence[str], rows: Sequence[int]) -> bytes:
    """Return a line for each of some `rows` among the frames' candidates."""
    located = lru_cache(maxsize=1)(_located)
    ends = np.cumsum([len(frame.candidates) for frame in frames])

    def lines() -> Iterator[str]:
        for row, index in zip(rows, np.searchsorted(ends, rows, "right").tolist(), strict=True):
            frame = frames[index]
            sentence, (digest, offsets) = frame.parse.sentence, located(frame.parse)
            start, end = frame.parse.span(frame.candidates[row - ends[index]])
            path = str(sentence.source or sentence.document or "").replace("\\", "/")
            names = (labels[row], path.rpartition("/")[2], frame.lemma or "")
            label, source, lemma = (" ".join(name.split()) for name in names)
            characters = offsets[start][0], offsets[end - 1][1]
            origin = Origin(label, source, lemma, "", start, end, digest, *characters)
            yield "\t".join(map(str, origin))

    return "\n".join(lines()).encode(errors="replace")
