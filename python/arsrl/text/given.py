"""Tokens that the user gives, perhaps with the marks of the segmenter that made them.

Farasa writes `و+كتب+ها ال+ولد`, and the treebank and CAMeL Tools `و+ كتب +ها` or `و+_كتب_+ها`.
Some also cut off the article and inflection, which our tokens keep.
"""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from arsrl.arabic.clitics import ENCLITICS, FUSED_ENCLITICS, MOST_PIECES, PROCLITICS
from arsrl.arabic.script import has_arabic
from arsrl.arabic.spelling import letters, spans
from arsrl.errors import InputError
from arsrl.sentence import Sentence, Token
from arsrl.text.splitting import MAX_CHARACTERS, MAX_WORDS

TagText = Callable[[str], Iterable[Sentence]]

_MOST_TOKENS = MAX_WORDS * MOST_PIECES
"""As many as the longest sentence of raw text can have."""

_CAMEL_SEAM = re.compile(r"(?<=\+)_|_(?=\+)")
_ARTICLE = "ال"
_TO_THE = "لل"
_ENDINGS = ("ة", "ت", "ا", "ان", "ين", "ون", "وا", "ات", "ن", "و", "تم", "تن", "تما")
_OUR = "نا"
"""A pronoun in كتاب+نا, and a verb's ending in قل+نا."""


def sentences(rows: Iterable[Iterable[str]], tag_text: TagText) -> Iterator[Sentence]:
    """Yield an untagged sentence for each row of tokens. `tag_text` settles what a final نا is.

    >>> (sentence,) = sentences([["و+كتب+ها", "ال+طالب+ة", "ب+_قلم_+ها"]], None)
    >>> [token.word for token in sentence.tokens]
    ['و', 'كتب', 'ها', 'ال+طالب+ة', 'ب+', 'قلم', '+ها']
    """
    for index, row in enumerate(rows):
        words = _checked(row, index)
        if any("+" in word for word in words):
            words = _checked(_tokens(words, partial(_ends_in_pronoun, tag_text)), index)
        yield Sentence(tuple(map(Token, words)), predicates="unmarked")


def _checked(row: object, index: int) -> list[str]:
    words = None
    if isinstance(row, Iterable) and not isinstance(row, str):
        words = list(islice(row, _MOST_TOKENS + 1))
    if words is None or not all(isinstance(word, str) for word in words):
        raise InputError(
            f"each sentence must be a list of strings, and one is {reprlib.repr(row)}. "
            "For raw text, use label_text."
        )
    which = f"Sentence {index:,}, counted from 0,"
    if len(words) > _MOST_TOKENS:
        raise InputError(
            f"{which} has over {_MOST_TOKENS:,} tokens.\n"
            "Give one sentence at a time, or give raw text, which is cut into sentences."
        )
    for word in words:
        if not word.strip() or len(word) > MAX_CHARACTERS:
            raise InputError(
                f"{which} has the token {reprlib.repr(word)}.\n"
                f"A token is not blank, and has at most {MAX_CHARACTERS} characters."
            )
    return words


def _tokens(words: Sequence[str], ends_in_pronoun: Callable[[str], bool]) -> list[str]:
    apart = (part for word in words for part in _CAMEL_SEAM.split(word) if part)
    return [token for word in _rejoined(list(apart)) for token in _cut(word, ends_in_pronoun)]


def _rejoined(parts: Sequence[str]) -> list[str]:
    """Put an article or an ending that stands alone back on its stem."""
    words: list[str] = []
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        last, bare = words[-1] if words else "", letters(part)
        after_article = letters(last or " ") in (f"{_ARTICLE}+", f"{_TO_THE}+")
        before_pronoun = following.startswith("+") and letters(following)[1:] in ENCLITICS
        is_ending = bare[1:] in _ENDINGS or (bare[1:] == _OUR and before_pronoun)
        if after_article or (part.startswith("+") and is_ending and has_arabic(last)):
            words[-1] += part
        else:
            words.append(part)
    return words


def _cut(word: str, ends_in_pronoun: Callable[[str], bool]) -> list[str]:
    """Cut the clitics off a word whose morphemes are joined by `+`."""
    pieces = word.split("+")
    if len(pieces) == 1 or not all(pieces):
        return [word]
    before: list[str] = []
    after: list[str] = []
    while len(pieces) > 1 and letters(pieces[0]) in PROCLITICS:
        before.append(pieces.pop(0))
    has_article = len(pieces) > 1 and letters(pieces[0]) in (_ARTICLE, _TO_THE)
    if has_article and letters(pieces[0]) == _TO_THE:  # As للولد gives ل and لولد.
        preposition, article = (pieces[0][start:end] for start, end in spans(pieces[0], [1, 1]))
        before.append(preposition)
        pieces[0] = article
    while len(pieces) > 1 and not has_article:
        last = letters(pieces[-1])
        if last not in ENCLITICS and last not in FUSED_ENCLITICS:
            break
        if last == _OUR and (after or not ends_in_pronoun(word.replace("+", ""))):
            break
        after.insert(0, pieces.pop())
    return [*before, "+".join(pieces), *after]


def _ends_in_pronoun(tag_text: TagText, word: str) -> bool:
    return any(letters(found.tokens[-1].word or " ") == _OUR for found in tag_text(word))
