"""How Arabic attaches clitics in writing, both ways. The splits are the Arabic Treebank's.

Conjunctions, one-letter prepositions, the future marker and pronouns are split. The article is not.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic.script import unvocalized
from arsrl.arabic.spelling import fold, kind, without_article
from arsrl.arabic.tags import PROCLITIC_TAGS, family, reduced_tag
from arsrl.arabic.tokens import arabic_words, bare_spelling, bare_word, unescaped
from arsrl.sentence import Token

PROCLITICS = {"و": "CC", "ف": "CC", "ب": "IN", "ل": "IN", "ك": "IN", "س": "RP"}
"""Each with its usual reduced tag."""

ENCLITICS = {
    **{"ه": "3MS", "ها": "3FS", "هما": "3D", "هم": "3MP", "هن": "3FP"},
    **{"ك": "2MS", "كما": "2D", "كم": "2MP", "كن": "2FP", "ي": "1S", "ني": "1S", "نا": "1P"},
}
"""The attached pronouns, each with its person, gender and number."""

MOST_PIECES = 5
"""The tokens of one written word, with room for a mark that touches it."""

_ALSO_FREE = ("هما", "هم", "هن")
_USUALLY_NOT_PRONOUNS = ("ك", "كما", "كن")
_HOSTS_OF_PLAIN_PRONOUNS = ("PREP", "SUB_CONJ", "PSEUDO_VERB", "NOUN+CASE_DEF", "NOUN_QUANT")
_SEAMS = ("-", "+")
_OPENINGS = [(), ("و",), ("ف",)]
_OPENINGS += [(*first, second) for first in _OPENINGS for second in "بلكس"]
_OPENINGS_OF = {
    "".join(whole): [opening for opening in _OPENINGS if opening == whole[: len(opening)]]
    for whole in _OPENINGS
}
_ENCLITICS_ENDING_IN = {e[-1]: [own for own in ENCLITICS if own[-1] == e[-1]] for e in ENCLITICS}
_FUSED = {("من", "ما"): "م", ("من", "من"): "م", ("عن", "ما"): "ع", ("أن", "لا"): "أ"}
_UNFUSED = {(fold(short), second): first for (first, second), short in _FUSED.items()}
FUSED_ENCLITICS = tuple(dict.fromkeys(second for _, second in _FUSED))
_BEFORE_PRONOUN = {"ت": "ة", "ي": "ى", "ا": "ى", "ؤ": "ء", "ئ": "ء", "و": "وا"}
_HAMZA_SEATS = {"NOM": "ؤ", "GEN": "ئ"}
_LOOSE = str.maketrans("p", "t", "A><|&}'-\u0640")


class Split(NamedTuple):
    """A written word in pieces. Joined, they spell it exactly."""

    proclitics: tuple[str, ...]
    stem: str
    enclitic: str = ""

    @property
    def pieces(self) -> tuple[str, ...]:
        return (*self.proclitics, self.stem, *filter(None, [self.enclitic]))

    @property
    def lengths(self) -> tuple[int, int, int]:
        """Count the letters before the stem, in it and after it."""
        return len(self.proclitics), len(self.stem), len(self.enclitic)

    def on_stem(self, marks: tuple[str, ...]) -> tuple[str, ...]:
        """Take the stem's share of the word's `spelling.marks`."""
        return marks[len(self.proclitics) :][: len(self.stem)]

    def spellings(self) -> list[str]:
        """List how the stem might be spelled if it stood alone, the likeliest first.

        >>> Split(("ل",), "لوزارة").spellings()[0], Split((), "وزارت", "ه").spellings()
        ('الوزارة', ['وزارت', 'وزارة'])
        """
        stem = self.stem
        if len(stem) == 1 and (whole := _UNFUSED.get((fold(stem), self.enclitic))):
            return [whole]
        if self.enclitic:
            ending = _BEFORE_PRONOUN.get(stem[-1])
            return [stem, stem[:-1] + ending] if ending else [stem]
        if self.proclitics[-1:] == ("ل",) and stem.startswith("ل"):
            return [f"ا{stem}", f"ال{stem}", stem]
        return [stem]


@lru_cache(maxsize=1 << 13)
def splits(word: str) -> tuple[Split, ...]:
    """List every way in which `word` could have clitics.

    >>> ["+".join(split.pieces) for split in splits("وكتبه")]
    ['وكتبه', 'وكتب+ه', 'و+كتبه', 'و+كتب+ه', 'و+ك+تبه', 'و+ك+تب+ه']
    """
    if kind(word) != "arabic" or "." in word:
        return (Split((), word),)
    found = []
    for opening in _OPENINGS_OF.get(word[:2]) or _OPENINGS_OF.get(word[0], [()]):
        rest = word[len(opening) :]
        if not rest or (opening[-1:] == ("س",) and rest[0] not in "يتنأا"):
            continue
        # In له and به the preposition is the stem.
        is_pronoun = opening[-1:] in (("ب",), ("ل",)) and rest in ENCLITICS and rest != "كم"
        if (len(rest) > 1 or not opening or rest in "بلك") and not is_pronoun:
            found.append(Split(opening, rest))
        if len(rest) == 3 and (fold(rest[0]), rest[1:]) in _UNFUSED:
            found.append(Split(opening, rest[0], rest[1:]))
        for ending in filter(rest.endswith, _ENCLITICS_ENDING_IN.get(rest[-1], ())):
            stem = rest.removesuffix(ending)
            if (len(stem) > 1 and stem[-1] not in "ةى") or stem in ("ب", "ل"):
                found.append(Split(opening, stem, ending))
    return tuple(found)


def likeliest_spelling(spellings: Sequence[str], tag: str, *, article: bool) -> str:
    """Choose among `Split.spellings` by the stem's tag."""
    first, last = spellings[0], spellings[-1]
    if first.startswith("ال"):
        return first if article else last
    if family(tag) == "verb":
        return last if last.endswith("ى") or (last.endswith("وا") and "MP" in tag) else first
    return last if last.endswith("ء") or (last.endswith("ة") and "FEM_SG" in tag) else first


def written_words(tokens: Sequence[Token]) -> list[Split]:
    """Put a sentence's tokens back together as written words, in bare Arabic letters.

    >>> written_words([Token(word) for word in ("و", "ل", "وزارة", "ها")])
    [Split(proclitics=('و', 'ل'), stem='وزارت', enclitic='ها')]
    """
    words: list[Split] = []
    for at, form in enumerate(map(bare_word, arabic_words(tokens))):
        last, host, token = words[-1] if words else None, tokens[at - 1], tokens[at]
        is_open = last and not last.enclitic and kind(last.stem) == kind(form) == "arabic"
        # A tag, where there is one, says more than a space: a corpus may space out its clitics.
        is_apart = token.tag is None and _touch(host, token) is False
        if not last or not is_open or (is_apart and last.pieces not in _OPENINGS):
            words.append(Split((), form))
        elif (last.stem, form) in _FUSED or (fold(last.stem), form) in _UNFUSED:
            words[-1] = Split(last.proclitics, _FUSED.get((last.stem, form), last.stem), form)
        elif form in ENCLITICS and _is_attached(form, token, last.stem, host):
            stem = _before_pronoun(last.stem, host.morphology.case)
            words[-1] = Split(last.proclitics, stem, form)
        elif last.pieces in _OPENINGS and _is_proclitic(last.stem, host.tag):
            if last.stem == "ل" and form.startswith("ال") and _may_have_article(token):
                form = form[2:] if form.startswith("الل") else form[1:]
            words[-1] = Split(last.pieces, form)
        else:
            words.append(Split((), form))
    return words


@lru_cache(maxsize=1 << 15)
def leaning(word: str, form: str, tag: str | None) -> tuple[bool, bool]:
    """Tell whether a token touches the one before it and the one after it, whatever they are.

    A treebank may mark that on the `word`. Its bare `form` may be a proclitic, as in و2008.
    """
    if kind(form) != "arabic":
        return False, False
    back, forward = unescaped(word).startswith(_SEAMS), word.endswith(_SEAMS)
    return back, forward or (not back and _is_proclitic(form, tag))


def _touch(first: Token, second: Token) -> bool | None:
    """Tell whether nothing stands between two tokens, if they have places in a text."""
    return first.offsets[1] >= second.offsets[0] if first.offsets and second.offsets else None


def _is_proclitic(form: str, tag: str | None) -> bool:
    return form in PROCLITICS and (tag is None or reduced_tag(tag) in PROCLITIC_TAGS)


def _may_have_article(token: Token) -> bool:
    """Tell whether an opening ال would be the article. A reduced tag cannot say for sure."""
    tag = token.tag or ""
    if "+" in tag or "DET" in tag:
        return "DET" in tag
    return family(tag) != "verb" and token.morphology.definiteness != "INDEF"


def _is_attached(form: str, token: Token, stem: str, host: Token) -> bool:
    """Tell whether a token that is spelled like an attached pronoun is one."""
    if PROCLITICS.get(stem) == "CC":
        return False
    if (token.word or "").startswith(_SEAMS) or (token.tag is None and _touch(host, token)):
        return True
    if form in _ALSO_FREE and token.tag in (None, "PRP"):
        has_article = without_article(stem) != stem and _may_have_article(host)
        return not has_article and token.morphology.case != "NOM"
    if token.tag is None:
        return form not in _USUALLY_NOT_PRONOUNS
    if form in _ALSO_FREE and token.tag.startswith("PRON_"):  # It has that tag in both uses.
        return host.tag == "NOUN" or (host.tag or "").startswith(_HOSTS_OF_PLAIN_PRONOUNS)
    return reduced_tag(token.tag).startswith(("PRP", "EX")) and token.morphology.case != "NOM"


def _before_pronoun(stem: str, case: str | None) -> str:
    if stem in ("على", "إلى", "الى", "لدى"):
        return stem[:-1] + "ي"
    if stem.endswith("وا"):
        return stem[:-1]
    if stem.endswith("اء"):
        return stem[:-1] + _HAMZA_SEATS.get(case or "", "ء")
    return stem[:-1] + {"ة": "ت", "ى": "ا"}.get(stem[-1], stem[-1])


@lru_cache(maxsize=1 << 16)
def outlines(forms: tuple[str, ...]) -> frozenset[str]:
    """Spell joined forms without the letters that change where a clitic attaches.

    Those are alif, hamza, ta marbuta, alif maqsura, a doubled letter and an assimilated nun. Two
    runs of forms, in either script, can be one written word if they share an outline.
    """
    text = unvocalized("".join(map(bare_spelling, forms))).translate(_LOOSE)
    variants = (re.sub("n(?=[ml])", "", text.replace("Y", letter)) for letter in ("", "y"))
    return frozenset(re.sub(r"([A-Za-z])(?=\1)", "", variant) for variant in variants)
