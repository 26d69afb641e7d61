"""Sentences as the network and the tagger take them: their words, and their kinds of predicate."""

from dataclasses import replace
from itertools import pairwise

from arsrl.arabic import reduced_tag, to_arabic
from arsrl.arabic.clitics import written_words
from arsrl.arabic.spelling import letters
from arsrl.arabic.tags import family
from arsrl.arabic.variants import LOST_LETTER, loose
from arsrl.network.forward import ACTIVE, NOUN, PASSIVE
from arsrl.network.inputs import Words
from arsrl.sentence import Sentence, Token

_CLOSING, _OPENING = frozenset(".,:;!?،؛؟»)]"), frozenset("«([")


def words_of(sentence: Sentence, *, sound: bool = False) -> Words:
    """Spell the tokens as they are typed in running text.

    With `sound`, a regional or careless spelling gives way to the one that the tagger found.
    """
    tokens, text = sentence.tokens, sentence.text
    places = [token.offsets for token in tokens if token.offsets]
    if text and len(places) == len(tokens):
        forms = [letters(text[start:end] or "_") for start, end in places]
        touching = [False] + [a[1] >= b[0] for a, b in pairwise(places)]
    else:
        pieces = [word.pieces for word in written_words(tokens)]
        forms = [piece for word in pieces for piece in word]
        touching = [at > 0 for word in pieces for at in range(len(word))]
    if sound:
        forms = list(map(_sound, forms, tokens))
    joined = [
        touches or form in _CLOSING or before in _OPENING
        for before, form, touches in zip(["", *forms], forms, touching, strict=False)
    ]
    return Words(forms, joined)


def _sound(form: str, token: Token) -> str:
    found = to_arabic(token.morphology.unvocalized or "")
    # Before a pronoun, the ي of عليه is no slip for the ى that the word has alone.
    is_alike = found != form and (loose(found) == loose(form) or _mends(found, form))
    return found if is_alike and not found.endswith("ى") else form


def _mends(found: str, form: str) -> bool:
    return LOST_LETTER in form and len(found) == len(form)


def kind_of(token: Token) -> int:
    """Tell which of the network's kinds of predicate a tagged token would be."""
    if family(token.tag or "") != "verb":
        return NOUN
    return PASSIVE if reduced_tag(token.tag or "") == "VBN" else ACTIVE


def untagged(sentence: Sentence) -> Sentence:
    """Leave out the tags, the morphology and the tree."""
    tokens = tuple(Token(token.word, offsets=token.offsets) for token in sentence.tokens)
    return replace(sentence, tokens=tokens, tree=None)
