"""The ten features of a word, from its spelling, its tag and whatever else the corpus gives."""

from arsrl.arabic.lemmas import citation_form
from arsrl.arabic.tags import inflection
from arsrl.arabic.tokens import spellings
from arsrl.sentence import Morphology


def analyze(
    word: str | None,
    tag: str | None,
    *,
    lemma: str | None = None,
    gloss: str | None = None,
    vocalized: str | None = None,
) -> Morphology:
    """Collect the features of a word in either script, or of a masked one (`None`).

    >>> features = analyze("بَدَأَ", "PV+PVSUFF_SUBJ:3MS", lemma="bada>-a_1")
    >>> features.gender, features.lemma, features.vocalized, features.unvocalized
    ('MASC', 'bada>-a', 'bada>a', 'bd>')
    """
    with_vowels, bare = spellings(word, tag) if word else (None, None)
    if vocalized:
        given, given_bare = spellings(vocalized, tag)
        with_vowels, bare = given or given_bare, bare or given_bare
    lemma = citation_form(lemma) if lemma else None
    return Morphology(*inflection(tag or ""), lemma, gloss or None, with_vowels, bare)
