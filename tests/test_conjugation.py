"""Verbs conjugated from rows in the layout of CAMeL Morph's sheets, against a grammar's forms."""

import conjugation
import pytest

from arsrl.arabic.forms import fits, outline
from arsrl.arabic.inventory import verb_tag
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.tags import inflection

# A lemma's stems in the perfect and the imperfect, each with its conditions.
VERBS = {
    "katab-u": ("katab", "kotub a-#"),
    "qAl-u": ("qaAl v-suff, qul c-suff", "quwl v-suff a-#, qul c-suff a-#"),
    "ramaY-i": ("ram #-ay", "rom a-# #-iy"),
    "daEA-u": ("daE #-aw", "doE a-# #-uw"),
    "nasiy-a": ("nas #-iy", "nos a-# #-aY"),
    "mad~-u": ("mad~ v-suff, madad c-suff", "mud~ v-suff a-#, modud c-suff a-#"),
    ">axa*-u": (">axa*", "xu* a-# >-#"),
    "qara>-a": ("qar #-a>", "qor a-# #-a>"),
    "waSal-i": ("waSal", "Sil a-#"),
    "sakat-u": ("sakat", "sokut a-#"),
    ">aSAb": (">aSaAb v-suff, >aSab c-suff", "Siyb v-suff u-#, Sib c-suff u-#"),
    "{iEotaqal": ("{iEotaqal", "Eotaqil a-#"),
}


def forms(lemma):
    def stems(text):
        rows = [
            {
                "FORM": form,
                "COND-T": next((c for c in conditions if c.endswith("suff")), ""),
                "COND-S": " ".join(c for c in conditions if "#" in c),
            }
            for form, *conditions in map(str.split, text.split(", "))
        ]
        return next(conjugation.stems_of(rows))

    perfect, imperfect = map(stems, VERBS[lemma])
    for own, conjugate, passive in (
        (perfect, conjugation.perfect, False),
        (imperfect, conjugation.imperfect, False),
        (conjugation.passive_perfect(perfect), conjugation.perfect, True),
        (conjugation.passive_imperfect(imperfect, lemma), conjugation.imperfect, True),
    ):
        whole = list(conjugate(own, passive=passive))
        for stem, cells in conjugation.factored(whole, own):
            yield from ((cell.tag, cell.prefix + stem + cell.suffix) for cell in cells)


@pytest.mark.parametrize(
    ("lemma", "cell", "vocalized"),
    [
        ("katab-u", "IV 2FS I", "takotubiyna"),
        ("katab-u", "PV 3MP passive", "kutibuwA"),
        ("qAl-u", "PV 1P", "qulonA"),
        ("qAl-u", "PV 3MS passive", "qiyla"),
        ("qAl-u", "IV 3MS J", "yaqulo"),
        ("qAl-u", "IV 3MS I passive", "yuqAlu"),
        ("ramaY-i", "PV 3MP", "ramawoA"),
        ("ramaY-i", "IV 3FS J", "taromi"),
        ("daEA-u", "PV 3FS passive", "duEiyat"),
        ("daEA-u", "IV 3MS I passive", "yudoEaY"),
        ("nasiy-a", "PV 3MP", "nasuwA"),
        ("mad~-u", "PV 1S", "madadotu"),
        ("mad~-u", "PV 3MS passive", "mud~a"),
        (">axa*-u", "IV 1S I", "|xu*u"),
        (">axa*-u", "IV 3MS I passive", "yu&oxa*u"),
        ("qara>-a", "PV 3MS passive", "quri}a"),
        ("qara>-a", "PV 3MP", "qara&uwA"),
        ("waSal-i", "IV 3MS I passive", "yuwSalu"),
        ("sakat-u", "PV 1S", "sakat~u"),
        (">aSAb", "PV 3FS passive", ">uSiybat"),
        ("{iEotaqal", "PV 3MS passive", "{uEotuqila"),
    ],
)
def test_a_verb_has_the_form_that_a_grammar_gives(lemma, cell, vocalized):
    tag = verb_tag(*cell.removesuffix(" passive").split(), passive="passive" in cell)
    assert (tag, vocalized) in set(forms(lemma))


@pytest.mark.parametrize("lemma", VERBS)
def test_every_form_fits_its_own_tag(lemma):
    for tag, vocalized in forms(lemma):
        stem = outline(bare_arabic(vocalized), has_pronoun=False)
        assert fits(tag, inflection(tag), stem) or "|" in vocalized[1:], (tag, vocalized)
