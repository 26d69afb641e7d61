"""What the front end needs to know of a tag, in the Arabic Treebank's set or a Penn-style one."""

import re
from functools import lru_cache
from typing import Literal

from arsrl.arabic import reduced_tag

Family = Literal["verb", "nominal", "name", "other"]

UNKNOWN_TAGS = {
    "arabic": "NOUN_PROP",
    "foreign": "NOUN_PROP",
    "number": "NOUN_NUM",
    "symbol": "PUNC",
}
"""The tag of a word of each `spelling.kind`, when nothing else is known."""

_AGREEMENT = re.compile(r"[_:](?:[123][MF]?[SDP]|[MF][SDP]?)$")
_PREFIX = re.compile(r"DET|FUT|IV[123][MF]?[SDP]")


@lru_cache(maxsize=4096)
def part_of_speech(tag: str) -> str:
    """Strip a tag of its inflection.

    >>> part_of_speech("DET+NOUN+CASE_DEF_GEN"), part_of_speech("POSS_PRON_3FS")
    ('NOUN', 'POSS_PRON')
    """
    stem = next((atom for atom in tag.split("+") if not _PREFIX.fullmatch(atom)), tag)
    return "OBJ_PRON" if "SUFF_DO" in stem else _AGREEMENT.sub("", stem)


def with_agreement(tag: str, agreement: str) -> str:
    """Change a pronoun's person, gender and number, if its tag shows them.

    >>> with_agreement("POSS_PRON_3FS", "2MP")
    'POSS_PRON_2MP'
    """
    return _AGREEMENT.sub(lambda match: match[0][0] + agreement, tag)


@lru_cache(maxsize=4096)
def family(tag: str) -> Family:
    """Tell which way a word with this tag inflects."""
    reduced = reduced_tag(tag)
    if reduced.startswith(("NNP", "PROPN")):
        return "name"
    if reduced.startswith(("NN", "JJ", "CD", "VN", "VBG", "NOUN", "ADJ")):
        return "nominal"
    return "verb" if reduced.startswith(("VB", "AUX")) and tag != "PSEUDO_VERB" else "other"
