"""Corpora with different tags brought to one set, so that the tagger's output suits the parser.

Full Arabic Treebank tags reduce by a table. The way back, which a Universal Dependencies corpus
needs, rebuilds a full tag from the reduced one, the word's features and its spelling.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from arsrl.arabic.clitics import ENCLITICS, written_words
from arsrl.arabic.closed_classes import FUNCTION_WORDS, GROUPS
from arsrl.arabic.forms import aspect
from arsrl.arabic.inventory import verb_tag
from arsrl.arabic.spelling import kind, without_article
from arsrl.arabic.tags import (
    UNKNOWN_TAGS,
    family,
    inflection,
    is_treebank_tag,
    part_of_speech,
    reduced_tag,
)
from arsrl.sentence import Morphology, Token

_STEMS = {"NNP": "NOUN_PROP", "NNPS": "NOUN_PROP", "JJ": "ADJ", "JJR": "ADJ_COMP", "VN": "ADJ.VN"}
_STEMS |= {"CD": "NOUN_NUM", "ADJ_NUM": "ADJ_NUM", "NOUN_QUANT": "NOUN_QUANT"}
_GROUP_STEMS = {"quantifier": "NOUN_QUANT", "number": "NOUN_NUM", "prepositional": "NOUN"}
_UNINFLECTED = {"IN": "SUB_CONJ", "CC": "CONJ", "RP": "PART", "WP": "REL_PRON", "WRB": "REL_ADV"}
_UNINFLECTED |= {"UH": "INTERJ", "PRP": "PRON_3MS"}


def has_full_tags(tokens: Sequence[Token]) -> bool:
    tags = [token.tag or "" for token in tokens]
    return any("+" in tag for tag in tags) or all(map(is_treebank_tag, tags))


def converted(tokens: Sequence[Token], *, full: bool) -> Sequence[Token]:
    """Give tagged tokens full tags, or else reduced ones. Masked words cannot gain full tags."""
    if not full:
        return [replace(token, tag=reduced_tag(token.tag or "")) for token in tokens]
    if has_full_tags(tokens) or any(token.word is None for token in tokens):
        return tokens
    return [
        Token(token.word, tag, token.morphology.inflected(inflection(tag)), token.offsets)
        for token, tag in zip(tokens, _full_tags(tokens), strict=True)
    ]


def _full_tags(tokens: Sequence[Token]) -> list[str]:
    forms: list[str] = []
    enclitics = set()
    for word in written_words(tokens):
        forms += word.proclitics
        first, last = word.spellings()[0], word.spellings()[-1]
        features = tokens[len(forms)].morphology
        is_feminine = last.endswith("ة") and (features.number, features.gender) == ("S", "FEM")
        is_listed = last in FUNCTION_WORDS or last in GROUPS
        forms.append(last if word.enclitic and (is_feminine or is_listed) else first)
        if word.enclitic:
            enclitics.add(len(forms))
            forms.append(word.enclitic)
    tags: list[str] = []
    for at, (token, form) in enumerate(zip(tokens, forms, strict=True)):
        before = tags[-1] if tags else "PUNC"
        if at in enclitics and form in ENCLITICS:
            tags.append(pronoun_tag(before, forms[at - 1]) + ENCLITICS[form])
            continue
        following = tokens[at + 1] if at + 1 < len(tokens) else Token(None, "PUNC")
        governs = (following.tag or "").startswith("NN") and following.morphology.case == "GEN"
        tags.append(_full_tag(token, form, before, governs or at + 1 in enclitics))
    return tags


def pronoun_tag(host_tag: str, host: str) -> str:
    """Return the tag of a pronoun that is attached to `host`, up to its agreement."""
    if family(host_tag) == "verb":
        return f"{part_of_speech(host_tag)[:2]}SUFF_DO:"
    is_noun = family(host_tag) != "other" and "prepositional" not in GROUPS.get(host, ())
    return "POSS_PRON_" if is_noun else "PRON_"


def _full_tag(token: Token, form: str, before: str, construct: bool) -> str:
    tag, features = token.tag or "", token.morphology
    if kind(form) != "arabic" or tag == "PUNC":
        return tag if tag == "PUNC" else UNKNOWN_TAGS[kind(form)]
    if tag in ("VBD", "VBP", "VBN", "VB"):
        return _verb(tag, features)
    if family(tag) == "other" and (listed := FUNCTION_WORDS.get(form)):
        if form == "إن" and before in ("CONJ", "PUNC"):
            return "PSEUDO_VERB"
        return next((full for full in listed if reduced_tag(full) == tag), listed[0])
    groups = GROUPS.get(without_article(form), ())
    grouped = next((_GROUP_STEMS[group] for group in groups if group in _GROUP_STEMS), None)
    if tag in _UNINFLECTED and not grouped:
        return _UNINFLECTED[tag]
    stem = _STEMS.get(tag) or grouped or "NOUN"
    if stem == "ADJ" and "ordinal" in groups:
        stem = "ADJ_NUM"
    if family(tag) == "other":  # The treebank takes most adverbs and prepositions for nouns.
        features = features._replace(case=features.case or ("GEN" if before == "PREP" else "ACC"))
        construct = construct or tag != "RB"
    return _nominal(stem, form, features, construct and stem != "ADJ")


def _verb(tag: str, features: Morphology) -> str:
    person, number = features.person or "3", features.number or "S"
    gender = "" if person == "1" or person + number == "2D" else (features.gender or "M")[0]
    if tag == "VB":
        return verb_tag("CV", "2MS")
    form = aspect(tag, features.inflection)
    return verb_tag(form, person + gender + number, features.mood or "I", passive=tag == "VBN")


def _nominal(stem: str, form: str, features: Morphology, construct: bool) -> str:
    article = without_article(form) != form and features.definiteness != "INDEF"
    atoms, case = ["DET", stem] if article else [stem], features.case
    if features.number in ("D", "P") and case and re.search("(?:ان|ون|ين)$", form):
        gender = "FEM" if features.number == "D" and form[-3] == "ت" else "MASC"
        return "+".join(
            [*atoms, f"NSUFF_{gender}_{'DU' if features.number == 'D' else 'PL'}_{case}"]
        )
    if form.endswith("ة"):
        atoms.append("NSUFF_FEM_SG")
    elif form.endswith("ات") and features.number != "S":
        atoms.append("NSUFF_FEM_PL")
    caseless = form.endswith("ى") or (stem == "NOUN_PROP" and not article)
    if case and not caseless:
        is_definite = article or construct or features.definiteness == "DEF"
        atoms.append(f"CASE_{'DEF' if is_definite else 'INDEF'}_{case}")
    return "+".join(atoms)
