"""One lemma, however it is spelled."""

from dataclasses import replace
from pathlib import Path

import pytest

import arsrl
from arsrl import Proposition, Sentence, Token, starter
from arsrl.arabic import citation_form, to_arabic
from arsrl.arabic.known_lemmas import KnownLemmas
from arsrl.arabic.lemmas import split_vowel_class
from arsrl.arabic.tags import family
from arsrl.text import FrontEnd

TRAIN = starter.sentences("train")[::6]
COMMONEST_FIRST = """qAl-u qad~am qadim-a Hal~-i Hal~-u bada>-a badA-u >am~an |man >anotaj
{isotaqobal {it~abaE Elm El~m nzl"""


def merged(*lemmas, tag="PV"):
    sentences = [Sentence((Token(None, tag),), None, (Proposition(0, lemma),)) for lemma in lemmas]
    known = KnownLemmas.of(sentences)
    return [known.find(citation_form(lemma)) for lemma in lemmas]


@pytest.mark.parametrize(
    ("spellings", "lemma"),
    [
        ("qAl-u qaAl qAl قال قَالَ [qAl-u_1]", "qAl-u"),
        ("قدم قدّم قَدم qad~am", "qad~am"),
        ("قدِم qadim", "qadim-a"),
        ("حل حلّ Hal~", "Hal~-i"),
        ("حَلّ-ُ", "Hal~-u"),
        ("بدأ", "bada>-a"),
        ("بدا", "badA-u"),
        ("أمن امن", ">am~an"),
        ("آمن", "|man"),
        ("أنتج انتج >antaj", ">anotaj"),
        ("استقبل إستقبل Aistaqbal", "{isotaqobal"),
        ("Eal~am", "El~m"),
        ("Ealim-a", "Elm"),
        ("naz~al", "nzl"),
        ("qadam", "qadam"),
        ("qAl-i", "qAl-i"),
        ("أتبع", ">tbE"),
    ],
)
def test_a_spelling_is_the_commonest_lemma_that_it_does_not_contradict(spellings, lemma):
    known = KnownLemmas({lemma: lemma for lemma in COMMONEST_FIRST.split()})
    assert {known.find(citation_form(spelling)) for spelling in spellings.split()} == {lemma}


def test_training_merges_spellings_under_the_fullest():
    assert merged("قال", "قال", "qaAl", "qAl-u") == ["qAl-u"] * 4
    assert merged("غيّر", "gay~ar", "أعرب", ">aEorab") == ["gay~ar"] * 2 + [">aEorab"] * 2
    assert merged("qadim-a", "qad~am", "qad~am", "قدم")[-1] == "qad~am"


def test_training_keeps_distinct_lemmas_apart():
    vocalized = ["Hal~-i", "Hal~-u", "qad~am", "qadim-a", "TAlab", "TAlib", "bada>-a", "badA-u"]
    assert merged(*vocalized) == vocalized
    assert merged("qaliq-a", "qaliq", tag="ADJ") == ["qaliq-a", "qaliq"]
    assert merged("علّم", "علم", "اتّبع", "أتبع") == ["El~m", "Elm", "At~bE", ">tbE"]
    assert merged("Eal~am", "Eal~am", "Ealim-a", "علّم", "علم")[3:] == ["Eal~am", "Ealim-a"]


def respelled(sentence, spell):
    def token(old):
        lemma = citation_form(spell(old.morphology.lemma))
        new = replace(old, morphology=old.morphology._replace(lemma=lemma))
        return new if family(old.tag) == "verb" else old

    propositions = tuple(replace(p, lemma=spell(p.lemma)) for p in sentence.propositions)
    return replace(sentence, tokens=tuple(map(token, sentence.tokens)), propositions=propositions)


def as_ud(lemma):
    return split_vowel_class(lemma)[0].replace("o", "").replace("{", "A")


def with_shadda_alone(lemma):
    return to_arabic(as_ud(lemma).translate(dict.fromkeys(b"aiu")))


def answers(sentences):
    return [(p.predicate, p.roleset, p.arguments) for s in sentences for p in s.propositions]


@pytest.fixture(scope="module", params=["trained", "format 1"])
def labeler(request, tmp_path_factory):
    path = Path(__file__).parent / "cases/models/1-every-feature.arsrl"
    if request.param == "trained":
        arsrl.train(TRAIN).save(path := tmp_path_factory.mktemp("lemmas") / "model")
    return arsrl.load(path)


@pytest.mark.filterwarnings("ignore:.*UNRELIABLE")
@pytest.mark.parametrize("spell", [as_ud, with_shadda_alone])
@pytest.mark.parametrize("find", [False, True])
def test_another_spelling_gets_the_same_roles_and_comes_out_as_it_went_in(labeler, spell, find):
    known = labeler.system.known_lemmas.spellings
    gold = [s for s in starter.sentences() if all(p.lemma in known for p in s.propositions)][:20]
    given = [respelled(sentence, spell) for sentence in gold]
    labelled = list(labeler.label(given, find_predicates=find))
    assert answers(labelled) == answers(labeler.label(gold, find_predicates=find)) != []
    for before, after in zip(given, labelled, strict=True):
        assert after.tokens == before.tokens
        spelled = {p.predicate: p.lemma for p in before.propositions if not find}
        for p in after.propositions:
            assert p.lemma == spelled.get(p.predicate, after.tokens[p.predicate].morphology.lemma)


def test_a_corpus_in_two_spellings_teaches_what_one_spelling_would():
    mixed = [*TRAIN[:40], *(respelled(sentence, with_shadda_alone) for sentence in TRAIN[:40])]
    trained, plain = arsrl.train(mixed), arsrl.train(TRAIN[:40] * 2)
    assert answers(trained.label(TRAIN)) == answers(plain.label(TRAIN))
    one, other = (FrontEnd.train(some[::2]).to_parts()[0] for some in (mixed, TRAIN[:40] * 2))
    assert one["tagger"] == other["tagger"]
