"""Raw text to parsed sentences, with a front end trained on the starter corpus."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl import corpus, load, starter
from arsrl.arabic import analyze, reduced_tag, to_buckwalter, unvocalized
from arsrl.arabic.tag_sets import converted
from arsrl.errors import ArsrlWarning, InputError, ModelError, OptionError
from arsrl.sentence import Place, Sentence, Token
from arsrl.text import FrontEnd
from arsrl.text.lexicon import Entry, TaggerLexicon

TEXT = "ونشرت الوزارة تقريرها في العاصمة."
WORDS = ["و", "نشرت", "الوزارة", "تقرير", "ها", "في", "العاصمة", "."]
TAGS = ["CC", "VBD", "NN", "NN", "PRP$", "IN", "NN", "PUNC"]


@pytest.fixture(scope="module")
def gold():
    return starter.sentences("train")[:60]


@pytest.fixture(scope="module")
def front_end(gold):
    return FrontEnd.train(gold, threads=2)


def analysis(sentence):
    return [(token.tag, token.morphology) for token in sentence.tokens], sentence.tree


def tags(sentence):
    return [reduced_tag(token.tag) for token in sentence.tokens]


def with_tokens(sentence, change):
    return replace(sentence, tokens=tuple(map(change, sentence.tokens)))


def masked(sentence):
    return with_tokens(sentence, lambda t: Token(None, t.tag, analyze(None, t.tag)))


def reduced(sentence):
    return with_tokens(sentence, lambda t: replace(t, tag=reduced_tag(t.tag)))


def test_text_becomes_tokens_with_tags_lemmas_and_a_tree(front_end):
    first, second = front_end.analyze(f"  {TEXT}\n{TEXT}")
    assert [token.word for token in first.tokens] == WORDS
    assert [first.text[slice(*token.offsets)] for token in first.tokens] == WORDS
    assert tags(first) == TAGS
    assert first.tokens[1].morphology[:3] == (None, "S", "FEM")
    assert unvocalized(first.tokens[1].morphology.lemma).startswith("n$r")
    assert ("PP", 5, 7) in [(p.label, p.start, p.end) for p in first.tree.walk()]
    assert (first.offset, second.offset, first.predicates) == (2, 3 + len(TEXT), "unmarked")


@pytest.mark.parametrize(
    "typed",
    [
        "وَنَشَرَتِ ٱلْوِزَارَةُ تَقْرِيرَهَا فِي العَاصِمَةِ.",
        "ونشـــرت الـوزارة تقريرهـا في العاصمة.",
        "ﻭﻧﺸﺮﺕ ﺍﻟﻮﺯﺍﺭﺓ ﺗﻘﺮﻳﺮﻫﺎ ﻓﻲ ﺍﻟﻌﺎﺻﻤﺔ.",
        "ونشرت\u00a0الوزارة\u200f  تقريرها\tفی العاصمة.",
    ],
)
def test_typography_does_not_change_the_analysis(front_end, typed):
    (plain,), (fancy,) = front_end.analyze(TEXT), front_end.analyze(typed)
    assert analysis(fancy) == analysis(plain)
    assert fancy.text_of(((0, len(WORDS)),)) == typed


def test_a_stem_gets_back_the_letters_that_its_clitics_took(front_end):
    (sentence,) = front_end.analyze("قدمت الحكومة خطتها للوزارة.")
    found = {token.word: token.morphology.unvocalized for token in sentence.tokens}
    assert (found["خطت"], found["لوزارة"]) == ("xTp", "AlwzArp")


def test_latin_words_numbers_and_emoji_are_never_verbs(front_end):
    with pytest.warns(ArsrlWarning, match="no Arabic"):
        (sentence,) = front_end.analyze("Prices rose 2.5 😀")
    assert tags(sentence) == ["NNP", "NNP", "CD", "PUNC"]
    assert list(front_end.analyze("")) == []


@pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")
@given(st.text() | st.text("وفبلكسهانمأ ﻷﷺـَ.", max_size=12))
def test_any_text_gives_sentences_that_can_be_completed_again(front_end, text):
    for sentence in front_end.analyze(text):
        assert all(t.word == sentence.text[slice(*t.offsets)] for t in sentence.tokens)
        assert sentence.tree.end == len(sentence.tokens)
        (again,) = front_end.complete([Sentence(tuple(Token(t.word) for t in sentence.tokens))])
        assert again.tree.end == len(again.tokens) == len(sentence.tokens)


def test_the_result_survives_a_corpus_file(front_end, tmp_path):
    sentences = list(front_end.analyze(f"{TEXT} قال ﻷن الوفد وصل 😀"))
    corpus.write(sentences, tmp_path / "out.jsonl")
    assert list(corpus.read(tmp_path / "out.jsonl")) == sentences


@pytest.mark.parametrize("spell", [str, to_buckwalter])
def test_given_tokens_are_tagged_and_parsed_like_text(front_end, spell):
    (completed,) = front_end.complete([Sentence(tuple(Token(spell(word)) for word in WORDS))])
    assert analysis(completed) == analysis(next(front_end.analyze(TEXT)))


def test_completing_keeps_what_is_given(front_end, gold):
    assert list(front_end.complete(gold)) == gold
    (parsed,) = front_end.complete([replace(gold[0], tree=None)])
    assert parsed == gold[0]
    tokens = (Token("وصل", "NOUN"), Token("الوفد"))
    (tagged,) = front_end.complete([Sentence(tokens)])
    assert tagged.tokens[0] == tokens[0]
    assert tagged.tokens[1].tag.startswith("DET+")


def test_what_cannot_be_tagged_is_named(front_end):
    with pytest.raises(InputError, match=r"a\.conll:3 lacks tags"):
        list(front_end.complete([Sentence((Token(None),), source=Place("a.conll", 3))]))
    with pytest.raises(InputError, match="not in Arabic"):
        list(front_end.complete([Sentence((Token("Hello"),), language="en")]))
    with pytest.raises(OptionError, match="trained or camel"):
        front_end.analyze(TEXT, analyzer="mada")


@pytest.mark.parametrize("row", ["وصل الوفد", np.nan, ["وصل", None]])
def test_a_row_that_is_not_a_list_of_tokens_is_refused(row):
    with pytest.raises(InputError, match="list of strings"):
        list(load("starter").label_tokens([row]))


def test_masked_trees_and_a_corpus_with_reduced_tags_make_one_front_end(gold):
    words = [replace(reduced(s), tree=None, propositions=()) for s in gold]
    (sentence,) = FrontEnd.train([*map(masked, gold), *words]).analyze(TEXT)
    assert tags(sentence) == TAGS
    assert sentence.tokens[1].tag == "PV+PVSUFF_SUBJ:3FS"


def test_trees_with_reduced_tags_get_a_tagger_to_match(gold):
    words = [replace(sentence, tree=None) for sentence in gold]
    (sentence,) = FrontEnd.train([*(reduced(masked(s)) for s in gold), *words]).analyze(TEXT)
    assert [token.tag for token in sentence.tokens] == TAGS


def test_a_treebank_in_vocalized_buckwalter_teaches_the_same(gold, front_end):
    def as_licensed(token):
        return replace(token, word=token.morphology.vocalized or token.word, offsets=None)

    treebank = [replace(with_tokens(s, as_licensed), text=None) for s in gold]
    (sentence,) = FrontEnd.train(treebank).analyze(TEXT)
    assert ([token.word for token in sentence.tokens], tags(sentence)) == (WORDS, TAGS)


def test_full_tags_are_rebuilt_from_reduced_ones(gold):
    pairs = [
        (token.tag, rebuilt.tag)
        for s in gold
        for token, rebuilt in zip(s.tokens, converted(reduced(s).tokens, full=True), strict=True)
    ]
    assert sum(tag == rebuilt for tag, rebuilt in pairs) > 0.93 * len(pairs)


@pytest.mark.parametrize(
    ("form", "tag", "lemma"),
    [
        ("أعلنت", "PV", ">aEolan"),
        ("يعلنون", "IV", ">aEolan"),
        ("تقول", "IV", "qAl-u"),
        ("يصل", "IV", "waSal-i"),
        ("دعت", "PV", "daEA-u"),
        ("يدعو", "IV", "daEA-u"),
        ("الشركات", "DET+NOUN", "$arikap"),
        ("تبرمج", "IV", "brmj"),
    ],
)
def test_a_new_form_finds_its_lemma_or_is_stripped(form, tag, lemma):
    verbs = [">aEolan", "qAl-u", "waSal-i", "daEA-u"]
    lexicon = TaggerLexicon([Entry("شركة", "NOUN", "$arikap", "company", None)], verbs)
    assert lexicon.look_up([form], tag, article="DET" in tag).lemma == lemma


@pytest.mark.parametrize(
    ("change", "stage"), [(masked, "tagger"), (lambda s: replace(s, tree=None), "parser")]
)
def test_a_stage_with_no_data_is_named(gold, change, stage):
    with pytest.raises(InputError, match=f"nothing to teach the {stage}"):
        FrontEnd.train(map(change, gold))


def test_threads_do_not_change_the_model(gold, front_end):
    steps = []
    settings, arrays = FrontEnd.train(
        gold, threads=1, progress=lambda *s: steps.append(s)
    ).to_parts()
    expected_settings, expected = front_end.to_parts()
    assert settings == expected_settings
    assert all(np.array_equal(arrays[name], expected[name]) for name in expected)
    assert ("tagger", 1.0) in steps
    assert steps[-1] == ("parser", 1.0)


def saved(front_end):
    settings, arrays = front_end.to_parts()
    return json.loads(json.dumps(settings)), arrays


def test_a_saved_front_end_answers_alike(front_end):
    text = " ".join(sentence.text for sentence in starter.sentences("train")[-20:])
    assert list(FrontEnd.from_parts(*saved(front_end)).analyze(text)) == list(
        front_end.analyze(text)
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda s, a: s.update(version=99),
        lambda s, a: s.pop("parser"),
        lambda s, a: s["tagger"]["labels"].pop(),
        lambda s, a: s["tagger"]["labels"][0][1].pop(),
        lambda s, a: s["tagger"]["choices"]["arabic"].append(10_000),
        lambda s, a: s["tagger"]["choices"]["number"].clear(),
        lambda s, a: s["tagger"]["classes"][0][0].append(-1),
        lambda s, a: s["tagger"]["classes"][0][0].append(2**60),
        lambda s, a: s["tagger"]["entries"].append(["قال", "PV", 3, None, None]),
        lambda s, a: s["parser"]["templates"].append("s9.label"),
        lambda s, a: s["parser"]["joins"].clear(),
        lambda s, a: s["parser"].update(beam=0),
        lambda s, a: a.pop("parser.used"),
        lambda s, a: a.update({"tagger.weights": a["tagger.weights"][1:]}),
        lambda s, a: a.update(
            {"parser.used": np.zeros(1, np.uint8), "parser.weights": np.zeros(0, np.int16)}
        ),
    ],
)
def test_a_damaged_model_is_refused(front_end, damage):
    parts = saved(front_end)
    damage(*parts)
    with pytest.raises(ModelError):
        FrontEnd.from_parts(*parts)


def test_reparsed_sentences_keep_their_roles_and_gain_real_mistakes(gold, front_end):
    trained, copies = FrontEnd.train_and_reparse(gold)
    originals = [sentence for sentence in gold if sentence.propositions]
    assert trained.to_parts()[0] == front_end.to_parts()[0]
    assert [(s.text, s.propositions) for s in copies] == [
        (s.text, s.propositions) for s in originals
    ]
    for layer in (tags, lambda sentence: sentence.tree):
        right = sum(layer(a) == layer(b) for a, b in zip(copies, originals, strict=True))
        assert 0.1 < right / len(copies) < 0.9


def test_a_corpus_too_small_for_folds_is_not_reparsed(gold):
    assert FrontEnd.train_and_reparse(gold[:2])[1] == []
