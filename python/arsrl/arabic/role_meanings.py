"""What ARG0 to ARG4 mean for each common verb, in the numbering of the open corpus."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from arsrl.arabic.lemmas import arabic_lemma
from arsrl.arabic.script import VOWELS
from arsrl.arabic.spelling import fold, letters

_VOWEL = re.compile(f"(?!\N{ARABIC SHADDA})[{VOWELS}]")


@cache
def _table() -> dict[str, dict[str, str]]:
    lines = (files(__package__) / "role_meanings.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {
        verb: {f"ARG{n}": cell for n, cell in enumerate(cells) if cell} for verb, *cells in rows
    }


@lru_cache(maxsize=1 << 12)
def role_meanings(lemma: str) -> dict[str, str]:
    """Return a few words for each numbered role of a verb, however its lemma is spelled.

    A lemma with no mark at all may lack its shadda or its hamza, and gets the commonest verb.

    >>> [role_meanings(lemma)["ARG0"] for lemma in ("manaH-a", "وَقَّع", "اعلن")]
    ['giver', 'signer', 'announcer']
    """
    written = arabic_lemma(lemma).replace("ٱ", "ا")
    if found := _table().get(_VOWEL.sub("", written)):
        return found
    spelled_so = (verb for verb in _table() if written in (letters(verb), fold(letters(verb))))
    return _table().get(next(spelled_so, ""), {})
