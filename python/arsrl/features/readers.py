"""Which templates read each feature of a word. The tests derive this table from the templates."""

_OF_LEMMAS = "lemma roleset derived_form root governor parent_head predicate_word"
_OF_KINDS = (
    "kind left_sibling right_sibling dependents complement second_complement complement_word "
    "subject_word"
)
_OF_AGREEMENT = (
    "agreement fits_predicate head_inflection predicate_inflection antecedent_rank nominative_rank "
    "host_agrees own_noun_phrases"
)
READERS = {
    "definiteness": "content_definiteness",
    "number": _OF_AGREEMENT,
    "gender": _OF_AGREEMENT,
    "person": _OF_AGREEMENT,
    "case": f"{_OF_KINDS} head_case rivals subject_position complement_lemma nominative_rank "
    "own_noun_phrases",
    "lemma": f"{_OF_LEMMAS} content_lemma complement_lemma host_lemma",
    "word": f"{_OF_KINDS} {_OF_LEMMAS} voice predicate_kind particle first_word second_word "
    "last_word head_word word_before prepositional_head content_word content_prefix "
    "content_suffix predicate_stem predicate_suffix previous_word next_word",
}


def read_by(templates: set[str]) -> set[str]:
    """Return the features of words that some of these templates read.

    >>> sorted(read_by({"path", "head_case", "first_word"}))
    ['case', 'word']
    """
    return {feature for feature, names in READERS.items() if templates.intersection(names.split())}
