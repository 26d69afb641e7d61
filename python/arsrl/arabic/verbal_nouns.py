"""From a verbal noun to the verbs that it may come from, by the patterns of the ten forms."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from arsrl.arabic.script import to_buckwalter, unvocalized

# A noun's pattern, then its verbs'. Digits stand for letters, and the likelier row comes first.
_DERIVED = """
{isoti1o2A' {isota1o2aY {isota1o2a>, {isoti1o2A2 {isota1a2~, {isotiy2A' {isotawo2aY
{isotiy2A3 {isotawo2a3, {isoti}o2A3 {isota>o2a3, {isoti1o2A3 {isota1o2a3, {isoti1A3ap {isota1A3
{i1o2iyA4 {i1o2A4, {i1o2i3A' {i1o2a3aY {i1o2a3a>, {i1o2i3A3 {i1o2a3~, {i1o2i3A4 {i1o2a3a4
{it~i2A3 {it~a2a3, <iy2A' >awo2aY |2aY, <iy2A3 >awo2a3 |2a3, <i1o2A' >a1o2aY >a1o2a>
<i1o2A2 >a1a2~, <i1o2A3 >a1o2a3, {i1~i2A' {i1~a2aY, {i1~i2A3 {i1~a2a3, <i1A3ap >a1A3
ta1o2iyap 1a2~aY, ta1o2iy3 1a2~a3, ta1o2i}ap 1a2~a>, ta1A2iy ta1A2aY, ta1A2u3 ta1A2a3
ta1a2~iy ta1a2~aY, ta1a2~u3 ta1a2~a3, ta1a2o3u4 ta1a2o3a4, mu1A2Ap 1A2aY, mu1A2a3ap 1A2a3
"""
# These fit many nouns that name no event, and the vowels of most vary from verb to verb.
_PLAIN = """
1iyA3ap 1A3, 1iyA3 1A3, 1i2Ayap 1a2aY, 1i2A'ap 1a2a>, 1i2A3ap 1a2a3, 1u2uw2 1a2~, 1u2uw' 1a2a>
1u2uw3 1a2a3, 1a2A' 1a2aY 1a2iy 1A2aY, 1i2A3 1A2a3 1a2a3, ta1o2i3ap 1a2~a3, ma1o2a3 1a2a3
1awo3 1A3, 1ayo3 1A3, 1awo3ap 1A3, 1a2owap 1a2A, 1a2oy 1a2aY, 1a2ow 1a2A, 1a2o' 1a2a>
1a2o3 1a2a3, 1a2~ 1a2~, 1a2o3ap 1a2a3, 1u2o3An 1a2a3, 1a2iy3 1a2a3, 1a2o3a4ap 1a2o3a4
ma1o2i3ap 1a2a3, 1a2Ap 1a2A
"""
_ANY_ALIF = str.maketrans("<>|{", "AAAA")
_ANY_SEAT = str.maketrans("<>|{&}Y", "'''A''A", "aiuo`")


class Derivation(NamedTuple):
    """A verbal noun and its verb, as a pattern would vocalize them, in Buckwalter."""

    noun: str
    verb: str
    is_derived: bool
    """The pattern is that of a form from II to X, which leaves little doubt."""


class _Pattern(NamedTuple):
    letters: re.Pattern[str]
    noun: str
    verbs: list[str]
    is_derived: bool


@cache
def _patterns() -> list[_Pattern]:
    def group(digit: re.Match[str]) -> str:
        is_first = digit.string.index(digit[0]) == digit.start()
        return f"(?P<_{digit[0]}>[^p])" if is_first else f"(?P=_{digit[0]})"

    found = []
    for rows in (_DERIVED, _PLAIN):
        for noun, *verbs in map(str.split, re.split("[,\n]", rows.strip())):
            letters = re.sub(r"\d", group, unvocalized(noun).translate(_ANY_ALIF))
            found.append(_Pattern(re.compile(letters), noun, verbs, rows is _DERIVED))
    return found


def derivations(noun: str) -> Iterator[Derivation]:
    """Yield the ways to read the bare letters of a noun without its article, likeliest first.

    >>> next(derivations("اعتقال"))[:2], next(derivations("زيارة"))[:2]
    (('{iEotiqAl', '{iEotaqal'), ('ziyArap', 'zAr'))
    """
    letters = to_buckwalter(noun)
    letters = letters[:1].translate(_ANY_ALIF) + letters[1:]
    for pattern in _patterns():
        match = pattern.letters.fullmatch(letters)
        if match and "A" not in match.groups()[1:] and (match[1] != "A" or not pattern.is_derived):
            radicals = {ord(n[1]): own.replace("A", ">") for n, own in match.groupdict().items()}
            for verb in pattern.verbs:
                vocalized = pattern.noun.translate(radicals), verb.translate(radicals)
                yield Derivation(*vocalized, pattern.is_derived)


def skeleton(verb: str) -> str:
    """Reduce a verb's lemma to what a pattern can foretell: its letters and its shadda.

    >>> skeleton("qadim-a") == skeleton("qadam") != skeleton("qad~am")
    True
    """
    return verb.partition("-")[0].translate(_ANY_SEAT)
