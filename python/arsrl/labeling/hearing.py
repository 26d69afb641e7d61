"""What helps the network from outside: the dictionary, tags, and rules for questions and names."""

from collections.abc import Callable, Sequence

import numpy as np

from arsrl.arabic.names import inside_names
from arsrl.arabic.questions import QUESTION_MARKS, SOMEONE, asking_who
from arsrl.arabic.spelling import letters
from arsrl.labeling.words import kind_of, words_of
from arsrl.network.batch import Reading
from arsrl.network.forward import ACTIVE, KINDS, NO_PREDICATE, NOUN, PASSIVE
from arsrl.network.inputs import Words
from arsrl.network.layout import Floats
from arsrl.sentence import Sentence, Token

_OWN_TAG_ODDS, _GIVEN_TAG_ODDS = 2.0, 10.0
"""How much likelier a reading becomes when the tagger's tag, or the input's, agrees with it."""
_UNLISTED_VERB_ODDS = 0.01
"""A verb that the dictionary lacks is misspelt, foreign or new, and far more often is a name."""
_WORTH_A_LOOK = 0.1

_AGREES = np.zeros((len(KINDS), len(KINDS)), np.float32)
"""For the `kind_of` a tag, the kinds that it speaks for."""
_AGREES[ACTIVE, ACTIVE] = _AGREES[PASSIVE, PASSIVE] = _AGREES[NOUN, [NO_PREDICATE, NOUN]] = 1
_AGREES[ACTIVE, PASSIVE] = _AGREES[PASSIVE, ACTIVE] = 0.5


def _who(tokens: Sequence[Token], may_be_verb: Callable[[Token], bool]) -> int | None:
    if not any(token.word in QUESTION_MARKS for token in tokens):
        return None
    who = asking_who([letters(token.word or "_") for token in tokens])
    return who if who is not None and may_be_verb(tokens[who + 1]) else None


def _is_tag(form: str) -> bool:
    return form.startswith("#")


def plainly(sentence: Sentence, may_be_verb: Callable[[Token], bool]) -> Words:
    """Spell a tagged sentence soundly, and put plain words for what the network has seldom met.

    Those are a "who" that may pass for "from", and a hashtag that is part of its sentence.
    """
    typed, joined, _ = words_of(sentence, sound=True)
    forms = [
        form[1:].partition("_")[0] or form if _is_tag(form) and not _is_tag(following) else form
        for form, following in zip(typed, [*typed[1:], "#end"], strict=True)
    ]
    if (who := _who(sentence.tokens, may_be_verb)) is not None:
        forms[who] = SOMEONE
    return Words(forms, joined, inside_names(sentence.tokens))


def heard(
    reading: Reading,
    own: Sequence[Token],
    given: Sequence[Token],
    may_be_verb: Callable[[Token], bool],
) -> Floats:
    """Return the probability of each of `KINDS` for each token. `given` may be empty."""
    chances, tagged = reading.kinds.copy(), list(map(kind_of, own))
    for at in np.flatnonzero(chances[:, ACTIVE] + chances[:, PASSIVE] > _WORTH_A_LOOK).tolist():
        if tagged[at] == NOUN and not may_be_verb(own[at]):
            chances[at, [ACTIVE, PASSIVE]] *= _UNLISTED_VERB_ODDS
    chances *= _OWN_TAG_ODDS ** _AGREES[tagged]
    if len(given) == len(own):
        stated = np.array([kind_of(token) if token.tag else NO_PREDICATE for token in given])
        chances *= _GIVEN_TAG_ODDS ** _AGREES[stated]
        # Many tools call every verb active, but none says passive without a reason.
        chances[stated == PASSIVE, PASSIVE] += chances[stated == PASSIVE, ACTIVE]
        chances[stated == PASSIVE, ACTIVE] = 0
    if (who := _who(own, may_be_verb)) is not None:  # "Who killed", and not "from killing".
        chances[who + 1, ACTIVE] += chances[who + 1, NOUN]
        chances[who + 1, NOUN] = 0
    shares: Floats = chances / chances.sum(axis=1, keepdims=True)
    return shares
