"""From the tags and features of Universal Dependencies to the Arabic Treebank's tags."""

import re
from collections.abc import Mapping

PENN_TAGS = {
    **{"ADJ": "JJ", "ADP": "IN", "ADV": "RB", "CCONJ": "CC", "CONJ": "CC", "DET": "DT"},
    **{"INTJ": "UH", "NOUN": "NN", "NUM": "CD", "PART": "RP", "PRON": "PRP", "PROPN": "NNP"},
    **{"PUNCT": "PUNC", "SCONJ": "IN", "SYM": "PUNC", "X": "NN"},
}
# The tags of Google's Arabic treebank (PUD) that the Arabic Treebank names differently.
_RENAMED = {"PDEM": "DT", "PDT": "DT", "WDT": "WP", "REL": "WP", "EX": "PRP"}
_ARABIC_PENN = re.compile(r"NNP?S?|JJR?|IN|W?RB|CC|DT|CD|RP|PRP\$?|WP|UH|VB[DPNG]?")


def arabic_tag(universal: str, own: str, features: Mapping[str, str]) -> str | None:
    """Choose a tag from the Arabic Treebank's sets, so that models carry over."""
    if universal == "AUX" and own.startswith("F-"):
        return "RP"  # The Prague treebank's own tag for a particle, such as سوف.
    if universal in ("VERB", "AUX") and own not in ("VBG", "NN") and "+" not in own:
        if features.get("Voice") == "Pass":
            return "VBN"
        if features.get("Mood") == "Imp":
            return "VB"
        if "Aspect" in features or not _ARABIC_PENN.fullmatch(own):
            return "VBD" if features.get("Aspect") == "Perf" else "VBP"
    if "+" in own:
        return own
    tag = _RENAMED.get(own, own)
    if universal == "ADJ" and tag.startswith("VB"):
        return "JJ"  # A participle; in Arabic tags, VBN is a finite passive.
    if _ARABIC_PENN.fullmatch(tag) and universal not in ("PUNCT", "SYM"):
        return "NN" if universal == "NOUN" and tag == "VBN" else tag
    kind = {"Rel": "WP", "Int": "WP", "Dem": "DT"}.get(features.get("PronType", ""))
    return kind if kind and universal in ("PRON", "DET") else PENN_TAGS.get(universal)
