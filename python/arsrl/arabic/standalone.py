"""A piece of a written word, spelled as it would be by itself."""

import re

from arsrl.arabic.clitics import ENCLITICS, FUSED_ENCLITICS, Split, likeliest_spelling
from arsrl.arabic.script import to_arabic
from arsrl.arabic.spelling import letters, respelled
from arsrl.arabic.tags import family
from arsrl.sentence import Morphology, Token

_PRONOUNS = {
    **{"1S": "أنا", "1D": "نحن", "1P": "نحن"},
    **{"2MS": "أنتَ", "2FS": "أنتِ", "2D": "أنتما", "2MP": "أنتم", "2FP": "أنتن"},
    **{"3MS": "هو", "3FS": "هي", "3D": "هما", "3MP": "هم", "3FP": "هن"},
}
# Common stems that start with a lam, where no analysis gives the spelling: للجنة is not ل + الجنة.
_OWN_LAM = re.compile(
    "(?:لجن|لغ|لحظ|لعب|ليل|لائح)(?:ة|ات|تين)|لجان|لواء|لجوء|(?:لاعب|لاجئ|لقاء|لبناني|ليبي).*"
)
_OWN_TA = re.compile("(?:ال)?(?:وقت|بيت|صوت|موت|صمت|تصويت|تثبيت|توقيت|بنت|أخت|.*ات)")


def pronoun(features: Morphology) -> str | None:
    """Return the free pronoun of a person, gender and number.

    >>> pronoun(Morphology(person="3", gender="FEM", number="S"))
    'هي'
    """
    person, gender, number = features.person, (features.gender or "M")[0], features.number or "S"
    return _PRONOUNS.get(f"{person}{number}") or _PRONOUNS.get(f"{person}{gender}{number}")


def free_pronoun(attached: str) -> str | None:
    """Return the pronoun that stands alone for an attached one, such as هي for ها."""
    return _PRONOUNS.get(ENCLITICS.get(letters(attached), ""))


def standalone(typed: str, token: Token, before: str, after: str) -> str:
    """Give a token back the letters that it lost to the pieces that touch it. Its vowels stay.

    >>> standalone("لهجمات", Token("لهجمات", "DET+NOUN"), "ل", "")
    'الهجمات'
    >>> standalone("وزارت", Token("وزارت", "NOUN+NSUFF_FEM_SG"), "", "ها")
    'وزارة'
    """
    before, piece, after = letters(before), letters(typed), letters(after)
    enclitic = after if after in ENCLITICS or after in FUSED_ENCLITICS else ""
    if not piece or not (enclitic or before == "ل"):
        return typed
    spellings = Split((before,), piece, enclitic).spellings()
    whole = _chosen(spellings, piece, token) if len(spellings) > 1 else spellings[0]
    if whole.endswith(piece):
        return whole.removesuffix(piece) + typed
    return typed + whole.removeprefix(piece) if whole.startswith(piece) else respelled(typed, whole)


def _chosen(spellings: list[str], piece: str, token: Token) -> str:
    tag, features = token.tag or "", token.morphology
    analysed = to_arabic(features.unvocalized or "")
    if analysed != piece and analysed in spellings:
        return analysed
    if piece in ("علي", "إلي", "الي", "لدي") and family(tag) == "other":
        return spellings[-1]
    if "+" not in tag and family(tag) != "verb" and spellings[-1] == f"{piece[:-1]}ة" != piece:
        return piece if _OWN_TA.fullmatch(piece) or not tag else spellings[-1]
    is_open = "+" not in tag and family(tag) not in ("verb", "name")
    has_article = "DET" in tag or (is_open and features.definiteness != "INDEF")
    if has_article and spellings[0].startswith("ال") and _OWN_LAM.fullmatch(piece):
        return spellings[1]
    return likeliest_spelling(spellings, tag, article=has_article)
