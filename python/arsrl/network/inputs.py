"""What the network reads: the spelling of each token, and nothing that a tagger has decided.

So it learns from text that has no tags, and no corpus's tag set can mislead it. A saved network
needs these features to stay the same.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arsrl.arabic.variants import loose
from arsrl.network.layout import Indices
from arsrl.sentence import Span

_WORDLIKE = re.compile(r"(?!۝)\W*(?:\w|[%٪‰°$€£¥])")
"""What may start or end an argument: not punctuation, an emoji or a verse's number."""

_DIGIT = re.compile(r"\d")
_LATIN = re.compile("[A-Za-z]+")
_ROOT_LETTER = re.compile("[^اويهتمنسء0a]")
_AFFIXES = re.compile("^[يتنا](?=...)|(?<=...)(?:ون|ين|ان|وا|ات|يه|نا|[هتاي])$")
_MARKS_ALIKE = str.maketrans("،؛؟“”–—٪", ',;?""--%')
_SHORT = 3
"""Among words so short, a hamza or a dot often makes the difference: إن and أن, على and علي."""
_SLOTS = 12


class EncoderIdentity(NamedTuple):
    """Which encoder a network learnt from."""

    name: str
    """Its name at Hugging Face, or its folder."""
    revision: str | None
    checksum: str
    """Of the weights that are used, and of how the tokenizer cuts a fixed text."""


class Words(NamedTuple):
    """A sentence's tokens in bare letters."""

    forms: Sequence[str]
    joined: Sequence[bool]
    """Whether each is written without a space before it."""
    bound: Sequence[int] = ()
    """Tokens that an argument seldom parts from the one before, in order."""

    def written(self) -> tuple[str, list[Span]]:
        """Return the sentence as text, and each token's place in it."""
        text, spans = "", []
        for form, is_joined in zip(self.forms, self.joined, strict=True):
            text += form if is_joined or not text else f" {form}"
            spans.append((len(text) - len(form), len(text)))
        return text, spans

    def is_edge(self) -> list[bool]:
        """Tell of each token whether an argument may start or end with it."""
        return [_WORDLIKE.match(form) is not None for form in self.forms]

    def trimmed(self, span: Span) -> Span | None:
        """Leave out the punctuation at a span's edges."""
        inside = [at for at in range(*span) if _WORDLIKE.match(self.forms[at])]
        return (inside[0], inside[-1] + 1) if inside else None

    def in_context(self) -> Iterable[tuple[str, bool, bool]]:
        """Yield each form, and whether letters touch it before and after."""
        forms = self.forms
        touches = [
            is_joined and before[-1:].isalpha() and form[:1].isalpha()
            for before, form, is_joined in zip(["", *forms], forms, self.joined, strict=False)
        ]
        return zip(forms, touches, [*touches[1:], False], strict=True)


def features(form: str, follows: bool, precedes: bool) -> list[str]:
    """Describe a token. Each feature starts with a letter for its slot.

    >>> features("الوزارة", False, False)[:3]
    ['aوزاره', 'bوزار', 'c']
    """
    word = _DIGIT.sub("0", loose(form).translate(_MARKS_ALIKE))
    bare = word[2:] if word.startswith("ال") and len(word) > _SHORT else word
    shape, article = _LATIN.sub("a", bare)[:12], len(word) - len(bare)
    values = (
        bare.lower(),
        _AFFIXES.sub("", shape),
        form if len(form) <= _SHORT and form.isalpha() else "",
        f"{article}{shape[:1]}",
        shape[:2],
        shape[:3],
        f"{article}{shape[-1:]}{precedes:d}",
        shape[-2:],
        shape[-3:],
        f"{article}{_ROOT_LETTER.sub('C', shape)}",
        "".join(_ROOT_LETTER.findall(shape))[:4],
        f"{follows:d}{precedes:d}{shape if len(shape) < _SHORT else ''}",
    )
    return [chr(ord("a") + slot) + value for slot, value in enumerate(values)]


class Vocabulary:
    """The features that have embeddings. The first rows stand for each slot's unknown values."""

    def __init__(self, known: Sequence[str]) -> None:
        self.known = known
        self._rows = {feature: row for row, feature in enumerate(known, _SLOTS)}
        self._of_token = lru_cache(1 << 15)(self._look_up)

    @classmethod
    def count(cls, sentences: Iterable[Words], size: int) -> "Vocabulary":
        """Keep the commonest features. Those seen once are left to teach the unknown rows."""
        counts: Counter[str] = Counter()
        for token, count in Counter(t for words in sentences for t in words.in_context()).items():
            counts.update(dict.fromkeys(features(*token), count))
        return cls(sorted(feature for feature, count in counts.most_common(size) if count > 1))

    def __reduce__(self) -> tuple[type["Vocabulary"], tuple[Sequence[str]]]:
        return Vocabulary, (self.known,)

    def __len__(self) -> int:
        return _SLOTS + len(self.known)

    def _look_up(self, token: tuple[str, bool, bool]) -> bytes:
        rows = [self._rows.get(feature, slot) for slot, feature in enumerate(features(*token))]
        return array("q", rows).tobytes()

    def rows(self, sentences: Iterable[Words]) -> Indices:
        """Return the rows of all the tokens' features, with shape (tokens, slots)."""
        found = [self._of_token(token) for words in sentences for token in words.in_context()]
        return np.frombuffer(bytearray().join(found), np.int64).reshape(-1, _SLOTS)
