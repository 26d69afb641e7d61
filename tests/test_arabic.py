import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl import arabic
from arsrl.arabic.spelling import letters

BUCKWALTER = "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy`{PJVG"


@given(st.text("كکیٱاـَّ\u0654\u06da\u00ad\u200cﻷﻛﯽ").map("ب".__add__))
def test_the_tagger_and_the_features_see_the_same_letters(word):
    assert arabic.to_buckwalter(letters(word)) == arabic.analyze(word, None).unvocalized


def test_the_table_spells_each_letter():
    alphabet = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيٰٱپچڤگ"
    assert arabic.to_arabic(BUCKWALTER) == alphabet
    assert [arabic.to_buckwalter("ب" + mark)[1] for mark in "ًٌٍَُِّْ"] == list("FNKaui~o")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(BUCKWALTER.replace("`", "")), st.sampled_from(["", "a", "~u", "K"])
        )
    )
)
def test_transliteration_is_reversible(syllables):
    word = "".join(letter + vowel for letter, vowel in syllables)
    assert arabic.to_buckwalter(arabic.to_arabic(word)) == word


@pytest.mark.parametrize(
    "word",
    [
        ">ak~ada",
        ">aka~da",
        "->ak~ad+a-",
        "أَك\u0651\u064eدَ",
        "أَك\u064e\u0651دَ",
        "أَكَّـــدَ",
        "\u200fأَكَّدَ\u200e",
        "أَ\u00adكَّ\u2060دَ",
        "أَ\u06a9\u0651\u064eدَ",
        "أَ\ufb90\u0651\u064eدَ\u06da",
        "ا\u0654\u064eكَّدَ",
        "\ufe83\u064e\ufedb\ufc60\ufeaa\u064e",
    ],
)
def test_spellings_of_a_word_have_the_same_features(word):
    features = arabic.analyze(word, "PV+PVSUFF_SUBJ:3MS")
    assert (features.vocalized, features.unvocalized) == (">ak~ada", ">kd")


@pytest.mark.parametrize(
    ("word", "tag", "unvocalized"),
    [
        ("،", "PUNC", ","),
        ("-", "PUNC", "-"),
        ("-LRB-", "PUNC", "("),
        ("-PLUS-", "PUNC", "+"),
        ("٢٠", "NOUN_NUM", "20"),
        ("Nokia", "FOREIGN", "Nokia"),
        ("Google", "NNP", "Google"),
        ("-LCB-ibon", "NOUN", "Abn"),
        ("fy", "PREP", "fy"),
    ],
)
def test_words_without_vowels_to_remove(word, tag, unvocalized):
    assert arabic.analyze(word, tag).unvocalized == unvocalized


@pytest.mark.parametrize(
    ("tag", "reduced", "features"),
    [
        ("DET+NOUN+NSUFF_FEM_PL+CASE_DEF_GEN", "NNS", "DEF P FEM GEN - -"),
        ("NOUN+CASE_DEF_GEN", "NN", "DEF S MASC GEN - -"),
        ("ADJ+NSUFF_FEM_SG+CASE_INDEF_ACC", "JJ", "INDEF S FEM ACC - -"),
        ("NOUN+NSUFF_MASC_DU_NOM_POSS", "NNS", "DEF D MASC NOM - -"),
        ("NOUN+NSUFF_MASC_PL_ACCGEN", "NNS", "- P MASC ACCGEN - -"),
        ("NOUN_PROP", "NNP", "- - - - - -"),
        ("PV+PVSUFF_SUBJ:3FS", "VBD", "- S FEM - - 3"),
        ("PV_PASS+PVSUFF_3MS", "VBN", "- S MASC - - 3"),
        ("IV1P+IV+IVSUFF_MOOD:J", "VBP", "- P - - J 1"),
        ("IV3MP+IV+IVSUFF_SUBJ:MP_MOOD:SJ", "VBP", "- P MASC - SJ 3"),
        ("CONJ+FUT+IV3MS+IV+IVSUFF_MOOD:I+IVSUFF_DO:1P", "VBP", "- S MASC - I 3"),
        ("CV+CVSUFF_SUBJ:2FS", "VB", "- S FEM - - 2"),
        ("POSS_PRON_3D", "PRP$", "- D - - - 3"),
        ("IVSUFF_DO:3FS", "PRP", "- S FEM - - 3"),
        ("DEM_PRON_F", "DT", "- - FEM - - -"),
        ("NEG_PART", "RP", "- - - - - -"),
        ("DET", "DT", "- - - - - -"),
        ("DTNNS", "NNS", "DEF - - - - -"),
        ("VBZ", "VBZ", "- - - - - -"),
    ],
)
def test_tags(tag, reduced, features):
    assert arabic.reduced_tag(tag) == reduced
    assert " ".join(value or "-" for value in arabic.analyze(None, tag).inflection) == features


def test_the_verb_of_figure_4_has_its_features():
    features = arabic.analyze(
        "بدأ",
        "PV+PVSUFF_SUBJ:3MS",
        lemma="[bada>-a_1]",
        gloss="start/begin+he/it",
        vocalized="bada>+a",
    )
    assert features == (
        None,
        "S",
        "MASC",
        None,
        None,
        "3",
        "bada>-a",
        "start/begin+he/it",
        "bada>a",
        "bd>",
    )
