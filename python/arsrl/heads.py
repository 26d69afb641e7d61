"""Head rules for Arabic and English phrases.

A rule is a list of searches. Each search runs over the children from the left (`>`) or from the
right (`<`), and stops at the first with one of its labels. If all fail, the head is the first child
that is not punctuation, from the side of the first search.
"""

from functools import lru_cache

from arsrl.sentence import Language

PUNCTUATION = frozenset(["PUNC", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"])
VERBS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])

_NOUNS = "NN NNS NNP NNPS"
_VERBS = " ".join(sorted(VERBS))

_RULES: dict[Language, dict[str, str]] = {
    # Arabic phrases are head-initial. Particles, negation among them, are never heads.
    "ar": {
        "NP": f"> {_NOUNS} NOUN_QUANT VBG NP PRP PRP$ WP | > JJ JJR VN ADJ_NUM | > CD",
        "VP": f"> {_VERBS} VN | > VP | > {_NOUNS} JJ",
        "S SQ SINV": "> VP S | < PP ADVP SBAR ADJP NP",
        "SBAR SBARQ": "> WHNP WHADVP WHPP IN | > S SQ SBAR",
        "PP WHPP": "> IN | > PP",
        "ADJP": "> JJ JJR VN ADJP | > NN",
        "ADVP WHADVP": "> RB WRB ADVP",
        "PRN NAC FRAG": f"> NP {_NOUNS} | > S SBAR PP",
        "QP CONJP WHNP": "< WP CD",
    },
    "en": {
        "NP NML NX WHNP": f"< {_NOUNS} NML NX | > NP WHNP | < PRP CD JJ JJR JJS ADJP QP WP WDT DT",
        "VP": f"> VP | > {_VERBS} | > MD TO ADJP NP",
        "S SQ SINV": f"> VP | > S SQ SINV SBAR | > {_VERBS} MD | < ADJP NP PP",
        "SBAR SBARQ": "> WHNP WHADVP WHPP WHADJP IN | > S SQ SINV SBAR",
        "PP WHPP": "> IN TO VBG VBN RP | > PP",
        "ADJP WHADJP": "> JJ JJR JJS VBN VBG ADJP | < NN NNS QP RB",
        "ADVP WHADVP": "< RB RBR RBS WRB ADVP | < IN JJ",
        "QP": "< CD",
        "PRT": "< RP",
    },
}
_SEARCHES = {
    (language, label): [search.split() for search in rule.split("|")]
    for language, rules in _RULES.items()
    for labels, rule in rules.items()
    for label in labels.split()
}


@lru_cache(maxsize=1 << 15)
def head_child(language: Language, label: str, children: tuple[str, ...]) -> int:
    """Return the position of the head among the labels of a phrase's children.

    >>> head_child("ar", "NP", ("NN", "NP")), head_child("en", "NP", ("DT", "NN", "NN"))
    (0, 2)
    """
    searches = _SEARCHES.get((language, label), [[">"]])
    orders = {">": range(len(children)), "<": range(len(children) - 1, -1, -1)}
    for side, *labels in searches:
        for position in orders[side]:
            if children[position] in labels:
                return position
    return next((p for p in orders[searches[0][0]] if children[p] not in PUNCTUATION), 0)
