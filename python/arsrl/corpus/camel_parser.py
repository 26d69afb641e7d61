"""CamelParser's dialect of CoNLL-U: CATiB's six tags, CAMeL Tools' features, and `+` on clitics.

Its tokens are respelled as they would stand alone, so they need not spell the sentence's text.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from arsrl.arabic.analyses import inflection_of
from arsrl.arabic.script import MARKS
from arsrl.arabic.spelling import letters, spans
from arsrl.arabic.universal_tags import PENN_TAGS
from arsrl.sentence import Morphology, Span

CATIB_TAGS = {
    **{"PROP": "NNP", "PNX": "PUNC", "VRB-PASS": "VBN", "FOREIGN": "NNP"},
    **{"VRB": None, "NOM": None, "PRT": None},  # These say too little, so the tagger chooses.
}
_TAGS = {
    pos: tag
    for tag, names in {
        "NN": "noun abbrev",
        "NNP": "noun_prop latin foreign",
        "CD": "noun_num digit",
        "NOUN_QUANT": "noun_quant",
        "JJ": "adj",
        "JJR": "adj_comp",
        "ADJ_NUM": "adj_num",
        "RB": "adv",
        "WRB": "adv_interrog adv_rel",
        "PRP": "pron",
        "DT": "pron_dem",
        "WP": "pron_rel pron_interrog pron_exclam",
        "IN": "prep conj_sub verb_pseudo",
        "CC": "conj",
        "UH": "interj",
        "PUNC": "punc",
    }.items()
    for pos in names.split()
}
_VERB_TAGS = {"p": "VBD", "i": "VBP", "c": "VB"}
_WORD = re.compile(rf"[\w{MARKS}]+|\S")


def is_its_token(tag: str, features: Mapping[str, str]) -> bool:
    return tag in CATIB_TAGS or ("pos" in features and "per" in features)


def tagged(tag: str, features: Mapping[str, str]) -> tuple[str | None, Morphology]:
    """Return a token's Penn-style tag and its inflection. `tag` is CATiB's, or a universal one."""
    pos, universal = features.get("pos", ""), features.get("ud", tag)
    found = _TAGS.get(pos)
    if pos.startswith("part"):
        found = "RP"
    elif pos == "verb" or (not pos and universal == "VERB"):
        found = "VBN" if features.get("vox") == "p" else _VERB_TAGS.get(features.get("asp", ""))
    return (
        found or CATIB_TAGS.get(tag) or PENN_TAGS.get(universal),
        Morphology(*inflection_of(features)),
    )


def offsets(text: str, forms: Sequence[str]) -> list[Span] | None:
    """Place the tokens word by word, if they make as many written words as `text` has."""
    words: list[list[str]] = []
    for previous, form in pairwise(["", *forms]):
        if words and (_is_proclitic(previous) or _is_enclitic(form)):
            words[-1].append(form)
        else:
            words.append([form])
    places = [match.span() for match in _WORD.finditer(text)]
    if len(places) != len(words):
        return None
    return [
        (start + first, start + last)
        for (start, end), word in zip(places, words, strict=True)
        for first, last in _pieces(text[start:end], word)
    ]


def _is_proclitic(form: str) -> bool:
    return form.endswith("+") and not form.startswith("+")


def _is_enclitic(form: str) -> bool:
    return form.startswith("+") and not form.endswith("+")


def _pieces(typed: str, forms: Sequence[str]) -> list[Span]:
    """Clitics keep their letters, and the stem has the rest."""
    lengths = [len(f) - 1 if _is_proclitic(f) or _is_enclitic(f) else 0 for f in forms]
    rest = len(letters(typed)) - sum(lengths)
    if rest < 1 or lengths.count(0) != 1:
        return [(0, len(typed))] * len(forms)
    return spans(typed, [length or rest for length in lengths])
