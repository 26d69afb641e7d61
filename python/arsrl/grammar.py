"""A proposition's kind, voice, negation and tense, in either language, and its bare lemma."""

from collections.abc import Sequence
from dataclasses import replace

from arsrl.arabic.lemmas import bare_form
from arsrl.arabic.statements import Statement, statements
from arsrl.arabic.tags import family, reduced_tag
from arsrl.sentence import Kind, Proposition, Sentence, Tense, Token, Voice

_NEGATORS = ("not", "n't", "n’t", "nt", "never", "cannot", "no", "without", "neither", "nor")
_FUTURE = ("will", "shall", "'ll", "’ll", "wo")
_HAVE = ("have", "has", "had", "having", "'ve", "’ve", "'d", "’d")
_BE_HAVE_DO = (
    *_HAVE,
    *("be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "’s"),
    *("do", "does", "did", "get", "gets", "got"),
)
_TENSES: dict[str | None, Tense] = {"VBD": "past", "VBP": "present", "VBZ": "present"}


def described(sentence: Sentence) -> Sentence:
    """Fill in each proposition's `kind`, `voice`, `negated` and `tense`. What is given stays."""
    if all(found.negated is not None for found in sentence.propositions):
        return sentence
    return replace(sentence, propositions=described_in(sentence, sentence.propositions))


def described_in(sentence: Sentence, own: Sequence[Proposition]) -> tuple[Proposition, ...]:
    """Do as `described` does, for propositions that the sentence does not hold yet."""
    tokens, is_arabic = sentence.tokens, sentence.language == "ar"
    said = statements(tokens, own) if is_arabic and own else {}

    def filled(found: Proposition) -> Proposition:
        at = found.predicate
        kind = found.kind or _kind(tokens[at].tag)
        negated, tense = said[at] if is_arabic else _english_statement(tokens, at)
        return replace(
            found,
            kind=kind,
            voice=found.voice or (_voice(sentence, at) if kind == "verb" else None),
            negated=negated if found.negated is None else found.negated,
            tense=found.tense or tense,
        )

    return tuple(map(filled, own))


def bare_lemma(sentence: Sentence, proposition: Proposition) -> str | None:
    """Return the predicate's lemma as a dictionary heads it: in Arabic, in letters alone."""
    token = sentence.tokens[proposition.predicate]
    lemma = proposition.lemma or token.morphology.lemma
    # A bare `.props` file says nothing of its language.
    is_arabic = sentence.language == "ar" and (token.word or token.tag)
    return (bare_form(lemma) or lemma) if lemma and is_arabic else lemma


def _kind(tag: str | None) -> Kind | None:
    if not tag:
        return None
    if family(tag) == "verb":
        return "verb"
    return "adjective" if reduced_tag(tag).startswith(("JJ", "VN")) else "noun"


def _voice(sentence: Sentence, at: int) -> Voice | None:
    if not (tag := sentence.tokens[at].tag):
        return None
    if reduced_tag(tag) != "VBN":
        return "active"
    group = _english_group(sentence.tokens, at) if sentence.language == "en" else []
    auxiliaries = [word for word in map(_lower, group) if word in _BE_HAVE_DO]
    return "active" if auxiliaries and auxiliaries[-1] in _HAVE else "passive"


def _lower(token: Token) -> str:
    return (token.word or "").lower()


def _english_group(tokens: Sequence[Token], at: int) -> Sequence[Token]:
    """Return the auxiliaries and adverbs before a predicate, with a question's subject pronoun."""
    start = at
    while start > 0:
        token = tokens[start - 1]
        is_inverted = token.tag == "PRP" and start > 1 and tokens[at].tag not in _TENSES
        is_helper = token.tag in ("MD", "RB") or _lower(token) in _BE_HAVE_DO + _NEGATORS
        if not (is_helper or is_inverted):
            break
        start -= 1
    return tokens[start:at]


def _english_statement(tokens: Sequence[Token], at: int) -> Statement:
    group = [*_english_group(tokens, at), tokens[at]]
    tense = next((_TENSES[token.tag] for token in group if token.tag in _TENSES), None)
    if tokens[at].word is None:
        return Statement(None, tense)
    words = list(map(_lower, group))
    if words[-1] in _BE_HAVE_DO:  # Their negation follows them: "is not ready".
        words += map(_lower, tokens[at + 1 : at + 2])
    is_not_only = "only" in words and "not" in words
    negated = any(word in _NEGATORS for word in words) and not is_not_only
    is_future = any(token.tag == "MD" and _lower(token) in _FUTURE for token in group)
    return Statement(negated, "future" if is_future else tense)
