"""What a tag says, in the Arabic Treebank's full set or in the Penn-style (Bies) one."""

import re
from functools import lru_cache
from typing import Literal

from arsrl.sentence import Inflection

Family = Literal["verb", "nominal", "name", "other"]

NOT_ARABIC = ("PUNC", "NUMERIC_COMMA", "LATIN", "FOREIGN", "FW", "SYM")
"""The tags of tokens whose Latin letters and signs are not Buckwalter."""

UNKNOWN_TAGS = {
    "arabic": "NOUN_PROP",
    "foreign": "NOUN_PROP",
    "number": "NOUN_NUM",
    "symbol": "PUNC",
}
"""The tag of a word of each `spelling.kind`, when nothing else is known."""

PROCLITIC_TAGS = ("CC", "IN", "RP")
PRONOUN_TAGS = ("PRP", "PRP$")
CLITIC_TAGS = PROCLITIC_TAGS + PRONOUN_TAGS

_STEMS = {
    stem: reduced
    for reduced, stems in {
        "NN": "NOUN ABBREV FOREIGN LATIN DIALECT TYPO GRAMMAR_PROBLEM NO_FUNC",
        "NNP": "NOUN_PROP",
        "CD": "NOUN_NUM NUM",
        "NOUN_QUANT": "NOUN_QUANT",
        "VBG": "NOUN.VN",
        "JJ": "ADJ",
        "JJR": "ADJ_COMP",
        "ADJ_NUM": "ADJ_NUM",
        "VN": "ADJ.VN",
        "VBD": "PV VERB_PERFECT",
        "VB": "CV VERB_IMPERATIVE",
        "VBP": "IV PSEUDO_VERB VERB VERB_IMPERFECT",
        "VBN": "PV_PASS IV_PASS VERB_PASSIVE",
        "WP": "REL_PRON INTERROG_PRON EXCLAM_PRON",
        "WRB": "REL_ADV INTERROG_ADV",
        "RB": "ADV",
        "IN": "PREP SUB_CONJ",
        "CC": "CONJ",
        "RP": "PART FUT JUS",
        "UH": "INTERJ",
        "PUNC": "PUNC NUMERIC_COMMA",
    }.items()
    for stem in stems.split()
}
_STEM_PATTERNS = (
    (re.compile("POSS_PRON"), "PRP$"),
    (re.compile("PRON|[PIC]VSUFF_DO"), "PRP"),
    (re.compile("DEM_PRON"), "DT"),
    (re.compile(r"\w+_PART$"), "RP"),
)
_WITH_ARTICLE = re.compile(r"DT\+?(NNP?S?|JJR?|CD|VN|VBG|ADJ_NUM|NOUN_QUANT)")
_AGREEMENT = re.compile(
    r"(?:IV|(?:POSS_|DEM_)?PRON_|[PIC]VSUFF_(?:SUBJ:|DO:)?)([123])?([MF])?([SDP])?(?:_MOOD.*)?"
)
_NUMBERS = {"SG": "S", "DU": "D", "PL": "P"}
_CASES = ("NOM", "ACC", "GEN", "ACCGEN")
_INFLECTED_NOMINALS = ("NOUN", "NOUN.VN", "ADJ", "ADJ.VN", "ADJ_NUM")
_GENDERS = {"M": "MASC", "F": "FEM"}
_FINAL_AGREEMENT = re.compile(r"[_:](?:[123][MF]?[SDP]|[MF][SDP]?)$")
_PREFIX = re.compile(r"DET|FUT|IV[123][MF]?[SDP]")


def _reduced_atom(atom: str) -> str | None:
    return _STEMS.get(atom) or next((tag for at, tag in _STEM_PATTERNS if at.match(atom)), None)


def _stem(atoms: list[str]) -> str | None:
    """Return the atom that gives the part of speech, passing over clitics that were not split."""
    stems = [atom for atom in atoms if _reduced_atom(atom)]
    hosts = [stem for stem in stems if _reduced_atom(stem) not in CLITIC_TAGS]
    return next(iter(hosts or stems), None)


def is_treebank_tag(tag: str) -> bool:
    """Tell whether `tag` is the Arabic Treebank's own, and not also a tag for English."""
    return _stem(tag.split("+")) is not None


@lru_cache(maxsize=4096)
def reduced_tag(tag: str) -> str:
    """Reduce a full tag to a Penn-style one. Penn tags pass through; Stanford's `DTNN` is `NN`.

    >>> reduced_tag("DET+NOUN+NSUFF_FEM_PL+CASE_DEF_GEN")
    'NNS'
    """
    if match := _WITH_ARTICLE.fullmatch(tag):
        return match[1]
    stem = _stem(tag.split("+"))
    if stem is None:
        return "DT" if tag == "DET" else tag
    reduced = _reduced_atom(stem) or tag
    is_plural = stem in ("NOUN", "NOUN_PROP") and re.search("NSUFF_[A-Z]+_(DU|PL)", tag)
    return f"{reduced}S" if is_plural else reduced


@lru_cache(maxsize=4096)
def part_of_speech(tag: str) -> str:
    """Strip a tag of its inflection.

    >>> part_of_speech("DET+NOUN+CASE_DEF_GEN"), part_of_speech("POSS_PRON_3FS")
    ('NOUN', 'POSS_PRON')
    """
    stem = next((atom for atom in tag.split("+") if not _PREFIX.fullmatch(atom)), tag)
    return "OBJ_PRON" if "SUFF_DO" in stem else _FINAL_AGREEMENT.sub("", stem)


def with_agreement(tag: str, agreement: str) -> str:
    """Change a pronoun's person, gender and number, if its tag shows them.

    >>> with_agreement("POSS_PRON_3FS", "2MP")
    'POSS_PRON_2MP'
    """
    return _FINAL_AGREEMENT.sub(lambda match: match[0][0] + agreement, tag)


@lru_cache(maxsize=4096)
def family(tag: str) -> Family:
    """Tell which way a word with this tag inflects."""
    reduced = reduced_tag(tag)
    if reduced.startswith(("NNP", "PROPN")):
        return "name"
    if reduced.startswith(("NN", "JJ", "CD", "VN", "VBG", "NOUN", "ADJ")):
        return "nominal"
    return "verb" if reduced.startswith(("VB", "AUX")) and tag != "PSEUDO_VERB" else "other"


@lru_cache(maxsize=4096)
def inflection(tag: str) -> Inflection:
    """Read definiteness, number, gender, case, mood and person from a tag.

    Gender and number are those of the form: a common noun or adjective with no suffix is
    masculine singular, even if it is a broken plural, which a tag does not show. In the 2008
    paper (footnote 7) a broken plural is plural.
    """
    atoms = tag.split("+")
    stem = _stem(atoms)
    found: dict[str, str] = {}
    if stem in _INFLECTED_NOMINALS:
        found.update(gender="MASC", number="S")
    for atom in atoms:
        parts = atom.split("_")
        if parts[0] in ("CASE", "NSUFF"):
            found.update(_nominal_features(parts))
        elif atom != stem and _reduced_atom(atom):
            continue  # An attached pronoun agrees with something else.
        elif match := _AGREEMENT.fullmatch(atom):
            values = {"person": match[1], "gender": _GENDERS.get(match[2]), "number": match[3]}
            found.update({name: value for name, value in values.items() if value})
        if "MOOD:" in atom:
            found["mood"] = atom.rpartition(":")[2]
    if ("DET" in atoms and len(atoms) > 1) or _WITH_ARTICLE.fullmatch(tag):
        found["definiteness"] = "DEF"
    return Inflection(**found)


def stated_inflection(tag: str) -> Inflection:
    """Like `inflection`, without the gender and number that it assumes of a bare stem."""
    found = inflection(tag)
    is_marked = "NSUFF" in tag or "PRON" in tag or found.person
    return found if is_marked else found._replace(gender=None, number=None)


def _nominal_features(parts: list[str]) -> dict[str, str]:
    found = {}
    for part in parts:
        if part in _CASES:
            found["case"] = part
        elif part in _NUMBERS:
            found["number"] = _NUMBERS[part]
        elif part in ("MASC", "FEM"):
            found["gender"] = part
        elif part in ("DEF", "POSS", "INDEF"):  # The paper calls the construct state definite.
            found["definiteness"] = "INDEF" if part == "INDEF" else "DEF"
    return found
