"""What stage 2 reads and gives: written words, and the analyses of their pieces."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from arsrl.arabic import analyze, has_arabic, reduced_tag, to_arabic
from arsrl.errors import InputError
from arsrl.sentence import Morphology, Sentence, Token
from arsrl.text.clitics import Split, attach
from arsrl.text.spelling import letters
from arsrl.text.tags import family

_NOT_TRANSLITERATED = ("PUNC", "NUMERIC_COMMA", "LATIN", "FOREIGN", "FW", "SYM")


class Analysis(NamedTuple):
    """One token of a written word."""

    length: int
    """How many of the word's letters it takes."""
    tag: str
    morphology: Morphology


Word = tuple[Analysis, ...]


class Analyzer(Protocol):
    """A source of clitic splits, tags, lemmas and features."""

    def analyze(self, sentences: Sequence[Sequence[str]], threads: int | None) -> list[list[Word]]:
        """Analyze written words, given as `spelling.letters` leaves them."""


def in_arabic(sentence: Sentence) -> Sentence:
    if sentence.language != "ar":
        place = sentence.source or "A sentence"
        raise InputError(f"{place} is not in Arabic, and only Arabic can be tagged and parsed.")
    return sentence


def forms_of(tokens: Sequence[Token]) -> list[str]:
    """Spell tokens in bare Arabic letters, whether they came vocalized or in Buckwalter."""
    transliterated = not any(has_arabic(token.word or "") for token in tokens)
    forms = []
    for token in tokens:
        word = token.word or "_"
        if has_arabic(word):
            word = letters(word).replace("+", "").strip("-")
        elif transliterated and token.tag not in _NOT_TRANSLITERATED:
            bare = token.morphology.unvocalized or analyze(word, token.tag).unvocalized or word
            word = to_arabic(bare) if re.search("[A-Za-z]", word) else bare
        forms.append("_".join(word.split()) or "_")
    return forms


def written_words(tokens: Sequence[Token]) -> list[Split]:
    """Put a sentence's tokens back together as they would be typed."""
    attached, articles = [], []
    before = None
    for token in tokens:
        tag = token.tag
        attached.append(None if tag is None else _is_attached(token, before))
        articles.append(
            tag is None
            or "DET" in tag
            or (
                "+" not in tag
                and family(tag) != "verb"
                and token.morphology.definiteness != "INDEF"
            )
        )
        before = token
    return attach(forms_of(tokens), attached, articles)


def _is_attached(token: Token, before: Token | None) -> bool:
    """Tell whether a token that is spelled like an attached pronoun is one."""
    tag = token.tag or ""
    if not reduced_tag(tag).startswith(("PRP", "EX")) or token.morphology.case == "NOM":
        return False
    if len(letters(token.word or "")) < 2 or not tag.startswith(
        ("PRON_3MP", "PRON_3D", "PRON_3FP")
    ):
        return True
    # The treebank tags هم alike when it stands alone and when it follows a preposition.
    host = (before and before.tag) or ""
    return (
        host.startswith(("PREP", "SUB_CONJ", "PSEUDO_VERB", "NOUN+CASE_DEF", "NOUN_QUANT"))
        or host == "NOUN"
    )
