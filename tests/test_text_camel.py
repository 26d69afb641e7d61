"""The CAMeL Tools adapter, against the real library and a database of a few words."""

import importlib.util
import json
import sys

import pytest

from arsrl import starter
from arsrl.errors import MissingExtraError
from arsrl.text import FrontEnd

# Each line is a spelling, a category and the features. The library spells ة as ه and أ as ا.
PREFIXES = [
    ("", "P", "diac: bw:"),
    ("و", "P", "diac:وَ bw:وَ/CONJ"),
    ("وسي", "Imperfect", "diac:وَسَيَ bw:وَ/CONJ+سَ/FUT_PART+يَ/IV3MS"),
    ("لل", "P", "diac:لِل bw:لِ/PREP+ال/DET"),
]
SUFFIXES = [
    ("", "Bare", "diac: bw:"),
    ("نا", "Perfect", "diac:نا bw:نا/PVSUFF_SUBJ:1P"),
    ("ها", "Imperfect", "diac:ُها bw:ُ/IVSUFF_MOOD:I+ها/IVSUFF_DO:3FS"),
    ("ه", "Noun", "diac:َةِ bw:َة/NSUFF_FEM_SG+ِ/CASE_DEF_GEN"),
    ("ه", "Bare", "diac:ُهُ bw:ُ/CASE_DEF_NOM+هُ/POSS_PRON_3MS"),
    ("تهم", "Noun", "diac:َتَهُم bw:َت/NSUFF_FEM_SG+َ/CASE_DEF_ACC+هُم/POSS_PRON_3MP"),
]
STEMS = [
    ("نشر", "Perfect", "diac:نَشَر lex:نَشَر-ُ_1 bw:نَشَر/PV gloss:publish;spread"),
    ("نشر", "Imperfect", "diac:نْشُر lex:نَشَر-ُ_1 bw:نْشُر/IV gloss:publish;spread"),
    ("وزار", "Noun", "diac:وِزار lex:وِزارَة_1 bw:وِزار/NOUN gloss:ministry"),
    ("وزار", "Bare", "diac:وَزار lex:وَزار_1 bw:وَزار/NOUN gloss:invented"),
    ("كتب", "Bare", "diac:كُتُب lex:كِتاب_1 bw:كُتُب/NOUN gloss:books num:p gen:m"),
    ("شمس", "Bare", "diac:شَمْس lex:شَمْس_1 bw:شَمْس/NOUN gloss:sun num:s gen:f"),
    ("امام", "Bare", "diac:أَمام lex:أَمام_1 bw:أَمام/PREP gloss:before"),
    ("امام", "Bare", "diac:إِمام lex:إِمام_1 bw:إِمام/NOUN gloss:imam"),
    ("هم", "Bare", "diac:هُم lex:هُم_1 bw:هُم/PRON_3MP gloss:they"),
    ("مما", "Bare", "diac:مِمّا lex:مِن_1 bw:مِن/PREP+ما/REL_PRON gloss:from"),
    ("NOAN", "Bare", "diac:NOAN lex:NOAN_0 bw:NOAN/NOUN_PROP gloss:NO_ANALYSIS"),
]


def database():
    categories = ("Bare", "Perfect", "Noun")
    pairs = [*(f"P {category}" for category in categories), "Imperfect Imperfect"]
    sections = {
        "DEFINES": [
            f"DEFINE {name} {name}:*open*"
            for name in ("diac", "lex", "bw", "gloss", "pos", "num", "gen")
        ],
        "DEFAULTS": [f"DEFAULT pos:{pos}" for pos in ("digit", "punc", "latin")],
        "ORDER": ["ORDER diac lex bw gloss pos"],
        "TOKENIZATIONS": [],
        "STEMBACKOFF": ["STEMBACKOFF PROP Bare"],
        "PREFIXES": map("\t".join, PREFIXES),
        "SUFFIXES": map("\t".join, SUFFIXES),
        "STEMS": map("\t".join, STEMS),
        "TABLE AB": pairs,
        "TABLE BC": [f"{category} {category}" for category in (*categories, "Imperfect")],
        "TABLE AC": pairs,
    }
    return "".join(
        f"{line}\n" for name, lines in sections.items() for line in (f"###{name}###", *lines)
    )


@pytest.fixture(scope="module")
def parts():
    return FrontEnd.train(starter.sentences("train")[:60]).to_parts()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Lay out a data folder as `camel_data` does. With a catalogue there, nothing is downloaded."""
    if not importlib.util.find_spec("camel_tools"):
        pytest.skip("camel-tools is not installed; docs/raw-text.md gives a light way to get it")
    home = tmp_path_factory.mktemp("camel")
    component = {"default": "calima-msa-r13", "datasets": {"calima-msa-r13": {"path": "."}}}
    components = {"MorphologyDB": component, "DisambigMLE": component}
    catalogue = {"version": "1", "packages": {}, "components": components}
    (home / "catalogue.json").write_text(json.dumps(catalogue))
    (home / "data").mkdir()
    (home / "data/model.json").write_text("{}")
    (home / "data/morphology.db").write_text(database(), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("CAMELTOOLS_DATA", str(home))
        yield home / "data"


def tokens(parts, text):
    (sentence,) = FrontEnd.from_parts(*parts).analyze(text, analyzer="camel")
    assert sentence.tree.end == len(sentence.tokens)
    return sentence.tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("وسينشرها", "و/CONJ س/FUT_PART ينشر/IV3MS+IV+IVSUFF_MOOD:I ها/IVSUFF_DO:3FS"),
        ("وَنَشَرْنَا", "وَ/CONJ نَشَرْنَا/PV+PVSUFF_SUBJ:1P"),
        ("للوزارة", "ل/PREP لوزارة/DET+NOUN+NSUFF_FEM_SG+CASE_DEF_GEN"),
        ("وزارتهم", "وزارت/NOUN+NSUFF_FEM_SG+CASE_DEF_ACC هم/POSS_PRON_3MP"),
        ("وزارة", "وزارة/NOUN+NSUFF_FEM_SG+CASE_DEF_GEN"),
        ("كتبة كتبه", "كتبة/NOUN_PROP كتب/NOUN+CASE_DEF_NOM ه/POSS_PRON_3MS"),
        ("أمام إمام", "أمام/PREP إمام/NOUN"),
        ("وهم مما", "و/CONJ هم/PRON_3MP م/PREP ما/REL_PRON"),
        ("زمبابوي 2.5 UN!", "زمبابوي/NOUN_PROP 2.5/NOUN_NUM UN/NOUN_PROP !/PUNC"),
    ],
)
def test_whole_words_are_cut_as_the_treebank_cuts_them(data, parts, text, expected):
    assert " ".join(f"{token.word}/{token.tag}" for token in tokens(parts, text)) == expected


def test_features_and_the_lemma_come_through(data, parts):
    verb = tokens(parts, "وسينشرها")[2]
    assert verb.offsets == (2, 6)
    assert verb.morphology == (
        *(None, "S", "MASC", None, "I", "3"),
        *("na$ar", "publish/spread", "yano$uru", "yn$r"),
    )
    assert tokens(parts, "وزارتهم")[0].morphology.unvocalized == "wzArp"
    assert tokens(parts, "زمبابوي")[0].morphology.gloss is None


def test_number_and_gender_are_those_of_the_meaning(data, parts):
    found = [(t.morphology.number, t.morphology.gender) for t in tokens(parts, "كتب شمس")]
    assert found == [("P", "MASC"), ("S", "FEM")]


def test_missing_data_names_the_command_that_fetches_it(data, parts):
    moved = data.rename(data.with_name("moved"))
    try:
        with pytest.raises(MissingExtraError, match="camel_data -i light"):
            tokens(parts, "نشرنا")
    finally:
        moved.rename(data)


def test_a_missing_library_names_the_command_that_installs_it(parts, monkeypatch):
    monkeypatch.setitem(sys.modules, "camel_tools.disambig.mle", None)
    with pytest.raises(MissingExtraError, match="pip install camel-tools"):
        tokens(parts, "نشرنا")
