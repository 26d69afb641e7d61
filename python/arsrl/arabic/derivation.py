"""The derived form and the root of an Arabic verb, guessed from its vocalized lemma."""

import re
from functools import lru_cache

_C = "[^aiuoA~]"
# The first pattern that fits wins. Its group holds the letters of the root, among vowels.
_FORMS = [
    (form, re.compile(pattern))
    for form, pattern in [
        ("X", "[{A<]?i?so?ta(.{3,})"),
        ("VII", f"[{{A<]i?no?((?!t){_C}.+)"),
        ("VIII", f"[{{A<]i?({_C}o?)[tTd~]([aA].+)"),
        ("V", f"ta({_C}a{_C}~.+)"),
        ("VI", f"ta({_C}a?A.{{3,}})"),
        ("IV", f"(?:>a|\\|)({_C}(?:o?{_C}a.+|a?A{_C}|a{_C}~))"),
        ("II", f"({_C}a{_C}~.+)"),
        ("III", f"({_C}a?A{_C}a.+)"),
        ("Q", f"(?:ta)?({_C}a{_C}o{_C}a{_C})"),
        ("I", f"({_C}(?:a{_C}[aiu].|a?A{_C}|a{_C}~))"),
        ("participle", "m[ua](?:so?ta|ta)?(.{4,})"),
    ]
]
_RADICALS = str.maketrans("AYyw><&}|", "wwww'''''", "aiuo~")


@lru_cache(maxsize=1 << 14)
def derivation(lemma: str) -> tuple[str, str]:
    """Return a Buckwalter lemma's form and root. Weak radicals are all `w`.

    A lemma that fits no verb form gives its pattern of vowels instead of a form.

    >>> derivation("{isotaqobal"), derivation("qAl-u"), derivation("taEAwan")
    (('X', 'qbl'), ('I', 'qwl'), ('VI', 'Ewn'))
    """
    stem = lemma.partition("-")[0]
    for form, pattern in _FORMS:
        if match := pattern.fullmatch(stem):
            letters = "".join(match.groups())
            if form in ("III", "VI"):
                letters = letters.replace("A", "", 1)
            return form, letters.translate(_RADICALS)
    return re.sub(_C, "C", stem), stem.translate(_RADICALS)
