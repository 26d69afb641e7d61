"""The shipped stages' build, run on a few invented rows and sentences, and what it then reads."""

import csv
import json
from dataclasses import replace

import lexicon
import pytest
import stages
from hypothesis import given
from hypothesis import strategies as st

from arsrl import corpus, starter
from arsrl.arabic.forms import fits, outline
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.tags import family, inflection, part_of_speech
from arsrl.arabic.variants import HABITS, with_habit
from arsrl.errors import ModelError
from arsrl.sentence import Sentence, Token
from arsrl.text import FrontEnd

GOLD = starter.sentences("train")[:150]

# A lemma, and its stems in the perfect, the imperfect and the imperative.
VERBS = [
    ("TAlab", "TaAlab", "TaAlib u-#", "TaAlib"),
    ("hazam-i", "hazam", "hozim a-#", "{ihozim"),
    ("{iEotaqal", "{iEotaqal", "Eotaqil a-#", "{iEotaqil"),
    ("daras-u", "daras", "dorus a-#", "{udorus"),
    ("dar~as", "dar~as", "dar~is u-#", "dar~is"),
    ("layis-a", "layis", "loyas a-#", "{iloyas"),
]
WIKIPEDIA = "يطالب يهزم يعتقل يدرس الاعتقال اعتقال المزرعة مزرعة الإعلام إعلام خلال المبنى مبنى "
CONLLU = "1\tنام\tnaAm\tVERB\tVBC\tAspect=Perf\t0\troot\t_\t_\n\n"


def write_sheet(folder, name, rows):
    columns = ["DEFINE", "LEMMA", "FORM", "COND-S", "COND-T", "GLOSS", "BW"]
    with (folder / f"MSA-{name}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for lemma, stem, forms in rows:
            form, _, conditions = stem.partition(" ")
            writer.writerow(["LEXICON", lemma, form, conditions, forms, "a_gloss;another", ""])


def as_spans(sentence):
    verbs = (p for p in sentence.propositions if family(sentence.tokens[p.predicate].tag) == "verb")
    return replace(
        sentence,
        tokens=tuple(Token(token.word) for token in sentence.tokens),
        tree=None,
        propositions=tuple(replace(p, kind="verb") for p in verbs),
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    sources = tmp_path_factory.mktemp("sources")
    sheets, wikipedia, pud = (sources / p for p in (lexicon.SHEETS, lexicon.WIKIPEDIA, stages.PUD))
    for folder in (sheets, wikipedia, pud.parent):
        folder.mkdir(parents=True)
    for at, aspect in enumerate(("PV", "IV", "CV"), 1):
        write_sheet(sheets, f"Verb-LEX-{aspect}", [(verb[0], verb[at], "") for verb in VERBS])
    for name in ("Adj-Comp", "Adj-Num", "Noun-Num", "Noun-Quant", "Other"):
        write_sheet(sheets, f"{name}-LEX", [])
    write_sheet(sheets, "Adj-LEX", [("$aAsiE", "$aAsiE", "MS||FS")])
    write_sheet(sheets, "Noun-Prop-LEX", [("zaqofaAn", "zaqofaAn", "MS")])
    text = " ".join(sentence.text for sentence in GOLD) + f" {WIKIPEDIA} زقفان "
    (wikipedia / "doc.txt").write_text(text * 200, "utf-8")
    pud.write_text(CONLLU, "utf-8")
    corpus.write(GOLD[:5], sources / "trees.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starter, "sentences", lambda _: GOLD)
        spans = list(map(as_spans, GOLD[:40]))
        return stages.build_stages(sources, spans, sources / "trees.jsonl")


def tokens(front_end, text):
    return [token for sentence in front_end.tag_text(text) for token in sentence.tokens]


@pytest.mark.parametrize(
    ("text", "tag", "lemma"),
    [
        ("نطالب الحكومة بالإصلاح.", "IV1P+IV+IVSUFF_MOOD:I", "TAlab"),
        ("هُزم الفريق أمس.", "PV_PASS+PVSUFF_SUBJ:3MS", "hazam-i"),
        ("هَزم الفريق أمس.", "PV+PVSUFF_SUBJ:3MS", "hazam-i"),
        ("اعتُقلت الطالبة أمس.", "PV_PASS+PVSUFF_SUBJ:3FS", "{iEotaqal"),
        ("درّس المعلم الكتاب.", "PV+PVSUFF_SUBJ:3MS", "dar~as"),
        ("يَدرس الطالب الكتاب.", "IV3MS+IV+IVSUFF_MOOD:I", "daras-u"),
        ("ادرسوا الكتاب.", "CV+CVSUFF_SUBJ:2MP", "daras-u"),
    ],
)
def test_a_verb_gets_its_person_voice_and_lemma_from_its_form(built, text, tag, lemma):
    bare = Sentence(tuple(map(Token, text.removesuffix(".").split())))
    verb = built.tag([bare], 1, [{0: "verb"}])[0].tokens[0]
    assert (verb.tag, verb.morphology.lemma) == (tag, lemma)


def test_new_nominals_get_vocalized_lemmas(built):
    found = tokens(built, "وصل زقفان إلى المزرعة الشاسعة بعد الاعتقال")
    lemmas = {token.word: token.morphology.lemma for token in found}
    assert [lemmas[w] for w in ("زقفان", "الشاسعة", "الاعتقال")] == [
        "zaqofAn",
        "$AsiE",
        "{iEotiqAl",
    ]


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_spelling_changes_no_split_tag_or_sound_spelling(built, habit):
    text = "وصلت سيارة الإعلام إلى المزرعة التي في المبنى خلال الاعتقال."
    typed = with_habit(text, habit)
    sound, found = (
        [(t.offsets, t.tag, t.morphology) for t in tokens(built, s)] for s in (text, typed)
    )
    assert typed != text
    assert found == sound


def test_a_word_with_the_article_or_nunation_takes_no_pronoun(built):
    for word in ("الزقفونيه", "بلدانًا"):
        assert tokens(built, f"رأى {word}")[-1].word.endswith(word[-4:])


def test_a_name_that_ends_like_a_rare_pronoun_stays_whole(built):
    words = [token.word for token in tokens(built, "دورنكن مع مارتشوك")]
    assert words == ["دورنكن", "مع", "مارتشوك"]


def test_no_preposition_comes_before_a_marked_verb(built):
    bare = Sentence(tuple(map(Token, ["من", "درس", "الكتاب"])))
    assert built.tag([bare], 1, [{1: "active"}])[0].tokens[0].tag in ("REL_PRON", "INTERROG_PRON")


def test_hashtags_and_abbreviations_are_single_names(built):
    found = {token.word: token.tag for token in tokens(built, "نقلت ب.ب.س خبر #معرض_الكتاب")}
    assert "ب.ب.س" in found
    assert part_of_speech(found["#معرض_الكتاب"]) == "NOUN_PROP"


def test_a_mark_is_honoured_for_a_verb_that_the_dictionary_lacks(built):
    (sentence,) = built.tag([Sentence((Token("زقفنت"), Token("الحكومة")))], 1, [{0: "passive"}])
    assert part_of_speech(sentence.tokens[0].tag) == "PV_PASS"


def test_an_event_noun_gets_the_lemma_that_its_verb_would(built):
    nouns = [built.verb_of(Token(word)) for word in ("الاعتقال", "تدريس", "مطالبت", "مزرعة")]
    assert nouns == ["{iEotaqal", "dar~as", "TAlab", None]


@pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")
@given(st.text() | st.text("وفبلكسهانمأتيىة ﻷـًَُّ.\ufffd#", max_size=14))
def test_any_text_gets_tags_that_fit_and_can_be_tagged_again(built, text):
    for sentence in built.tag_text(text):
        for token in sentence.tokens:
            assert token.word == sentence.text[slice(*token.offsets)]
            if family(token.tag) == "verb":
                stem = outline(bare_arabic(token.morphology.unvocalized), has_pronoun=False)
                assert fits(token.tag, inflection(token.tag), stem)
        bare = Sentence(tuple(Token(token.word) for token in sentence.tokens))
        (again,) = built.tag([bare], 1, [dict.fromkeys(range(len(bare.tokens)), "passive")])
        assert all(token.tag for token in again.tokens)


def saved(front_end):
    settings, arrays = front_end.to_parts()
    return json.loads(json.dumps(settings)), arrays


def test_saved_stages_answer_alike(built):
    text = " ".join(sentence.text for sentence in starter.sentences("train")[-20:])
    assert list(FrontEnd.from_parts(*saved(built)).analyze(text)) == list(built.analyze(text))


@pytest.mark.parametrize("name", ["stems.rows", "usage.keys", "entries.rows"])
def test_a_damaged_dictionary_is_refused(built, name):
    settings, arrays = saved(built)
    arrays[f"dictionary.{name}"] = arrays[f"dictionary.{name}"][:-40]
    with pytest.raises(ModelError):
        FrontEnd.from_parts(settings, arrays)


def test_a_new_tagger_starts_from_a_dictionary_and_prefers_its_own_lemmas(built):
    def respelled(token):
        lemma = "wizArap_own" if token.word == "الوزارة" else token.morphology.lemma
        return replace(token, morphology=token.morphology._replace(lemma=lemma))

    own = [replace(s, tokens=tuple(map(respelled, s.tokens))) for s in GOLD if "الوزارة" in s.text]
    bare = Sentence((Token("هُزمت"), Token("الوزارة")))
    (sentence,) = FrontEnd.train(own, base=built).tag([bare], 1, [{0: "verb"}])
    assert [token.morphology.lemma for token in sentence.tokens] == ["hazam-i", "wizArap_own"]
