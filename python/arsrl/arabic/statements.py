"""What the grammar says of each predicate: whether it is negated, and its tense.

A predicate has its own particles, and shares those of what `verb_groups` links it to.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arsrl.arabic.lemmas import bare_form
from arsrl.arabic.negation import is_not_only, is_undecided, negator
from arsrl.arabic.spelling import fold
from arsrl.arabic.tags import reduced_tag
from arsrl.arabic.verb_groups import Clauses, Link
from arsrl.sentence import Proposition, Tense, Token

_FUTURE_PREFIX = re.compile("س[يتنا]...*")
_TENSE_OF_MOOD: dict[str | None, Tense] = {"J": "past", "S": "future"}
"""After a masked negator: لم takes the jussive, and لن the subjunctive."""


class Statement(NamedTuple):
    negated: bool | None
    tense: Tense | None


def statements(
    tokens: Sequence[Token], propositions: Sequence[Proposition]
) -> dict[int, Statement]:
    """Return a statement for the token of each predicate, and of each other verb.

    >>> tokens = [Token("لم"), Token("يتم", "VBP"), Token("اعتقال", "NN"), Token("ه")]
    >>> statements(tokens, [Proposition(2)])[2]
    Statement(negated=True, tense='past')
    """
    clauses = Clauses(tokens, propositions)
    found: dict[int, Statement] = {}
    under_light_verb = set()
    for at, word in enumerate(clauses.words):
        if not (word.is_verb or at in clauses.propositions):
            continue
        own, link = _own(clauses, at), clauses.link(at)
        if link and word.is_verb:
            own = _verb_with(clauses, at, own, link, found[link.to])
        elif link and _noun_shares(clauses, at, link, link.to in under_light_verb):
            own = Statement(own.negated or found[link.to].negated, found[link.to].tense)
            if link.kind == "light verb" or link.to in under_light_verb:
                under_light_verb.add(at)
        found[at] = own
    found.update((noun, found[verb]) for noun, verb in clauses.later_light_verbs())
    return found


def _own(clauses: Clauses, at: int) -> Statement:
    word, particle = clauses[at], negator(clauses, at)
    if word.helper == "still" and word.is_verb:
        is_idiom = word.form.startswith(("ما", "لا")) or clauses[at - 1].form == "ما"
        if is_idiom or particle is not None:
            return Statement(False, "future" if particle == "لن" else "present")
    tense = _tense(clauses, at, particle) if word.is_verb else None
    if particle is None:
        return Statement(None if is_undecided(clauses, at) else False, tense)
    return Statement(not (word.is_verb and is_not_only(clauses, at)), tense)


def _tense(clauses: Clauses, at: int, particle: str | None) -> Tense | None:
    word, place = clauses[at], clauses.before(at)
    features = clauses.features(at)
    if particle in ("لم", "الم", "افلم"):
        return "past"
    if particle in ("لن", "الن"):
        return "future"
    if particle == "" and features.mood in _TENSE_OF_MOOD and features.person != "2":
        return _TENSE_OF_MOOD[features.mood]
    before = clauses[place - (particle == "لا")]
    if before.form in ("س", "سوف") or before.tag.startswith("FUT") or "FUT" in word.tag:
        return "future"
    if word.helper == "be not":
        return "present"
    tense = _tense_of_form(clauses, at)
    return "future" if tense == "present" and _FUTURE_PREFIX.fullmatch(word.form) else tense


def _tense_of_form(clauses: Clauses, at: int) -> Tense | None:
    """Tell a perfect from an imperfect. An imperative has no tense."""
    word = clauses[at]
    tag, features = reduced_tag(word.tag), clauses.features(at)
    if tag == "VB":
        return None
    if tag == "VBD" or "PV_PASS" in word.tag:
        return "past"
    if tag == "VBP" or "IV_PASS" in word.tag or features.mood:
        return "present"
    if not word.typed:
        return None
    # A reduced passive tag, or none: an imperfect has a prefix that its lemma lacks.
    found = clauses.propositions.get(at)
    lemma = fold(bare_form((found and found.lemma) or features.lemma or ""))
    if (lemma and word.form[:2] == lemma[:2]) or word.form[0] not in "يتن":
        return "past"
    return "present" if word.form[0] == "ي" or word.form[0] != lemma[:1] else "past"


def _verb_with(clauses: Clauses, at: int, own: Statement, link: Link, head: Statement) -> Statement:
    helper = clauses[link.to].helper
    is_imperfect = own.tense == "present"
    if link.kind in ("and", "or"):
        if not is_imperfect or _tense_of_form(clauses, link.to) != "present":
            return own
        # لم يستسلم ويواصل القتال is two statements, unless the mood shows one particle over both.
        is_governed = link.kind == "or" or clauses.features(at).mood in ("J", "S", "SJ")
        return head if is_governed or not head.negated else own
    if link.kind == "auxiliary" and not is_imperfect:
        before = clauses[at - 1]
        if helper != "be" or not (before.form == "قد" or before.tag == "VERB_PART"):
            return own
        return Statement(head.negated, "future" if head.tense == "future" else own.tense)
    # لم يعد يعمل and أصبح يعمل speak of the present.
    keeps_tense = helper in ("again", "become") and head.tense != "future"
    negated = head.negated or own.negated
    return Statement(negated, own.tense if keeps_tense else head.tense or own.tense)


def _noun_shares(clauses: Clauses, at: int, link: Link, has_light_verb: bool) -> bool:
    """عدم التدخل واحترام السيادة negates one noun, and عدم استيراد وتصدير السلع both."""
    if link.kind != "and" or has_light_verb:
        return True
    return link.to == at - 2 and not clauses[link.to].form.startswith("ال")
