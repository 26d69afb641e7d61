"""What is known before tagging is kept: marks, written vowels, and the edges of spans."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import arsrl
from arsrl import starter
from arsrl.arabic import unvocalized
from arsrl.arabic.tags import part_of_speech
from arsrl.sentence import Argument, Proposition, Sentence, Token
from arsrl.text import FrontEnd
from arsrl.text.naming import with_predicates


@pytest.fixture(scope="module")
def trained():
    return FrontEnd.train(starter.sentences("train")[:120])


@pytest.fixture(scope="module", params=["trained", "format 1"])
def stages(request, trained):
    if request.param == "format 1":
        return arsrl.load(Path(__file__).parent / "cases/models/1-pipeline.arsrl").front_end
    return trained


def unsplit(cut_text, *propositions):
    """Make a sentence of text in which `|` marks the cuts inside words."""
    text, tokens, at = cut_text.replace("|", ""), [], 0
    for piece in re.split("[| ]", cut_text):
        at = text.index(piece, at) + len(piece)
        tokens.append(Token(piece, offsets=(at - len(piece), at)))
    return Sentence(tuple(tokens), propositions=propositions, text=text, is_split=False)


def parts_of_speech(stages, words, marks):
    (tagged,) = stages.tag([Sentence(tuple(map(Token, words.split())))], 1, [marks])
    return [part_of_speech(token.tag) for token in tagged.tokens]


@pytest.mark.parametrize(
    ("mark", "tags"),
    [("active", "PV"), ("passive", "PV_PASS"), ("noun", "NOUN ADJ"), ("verb", "PV PV_PASS")],
)
def test_a_marked_token_gets_such_a_tag(trained, mark, tags):
    assert parts_of_speech(trained, "و قتل الجندي .", {1: mark})[1] in tags.split()


def test_form_and_vowels_overrule_a_mark(trained):
    assert parts_of_speech(trained, "قُتل الجندي .", {0: "active"})[0] != "PV"
    assert parts_of_speech(trained, "وصلت الحكومة .", {1: "verb"})[1] == "NOUN"


def test_an_unsplit_sentence_gets_tokens_and_keeps_its_spans(stages):
    arguments = (Argument("ARG1", ((1, 2),)), Argument("ARG0", ((2, 4),)))
    given = unsplit("وكتب|ها وزير الدولة|.", Proposition(0, arguments=arguments))
    (sentence,) = stages.tag([given], 1, [{0: "active"}])
    assert [token.word for token in sentence.tokens] == ["و", "كتب", "ها", "وزير", "الدولة", "."]
    ((predicate, spans),) = [
        (p.predicate, [a.spans for a in p.arguments]) for p in sentence.propositions
    ]
    assert (predicate, spans, sentence.is_split) == (1, [((2, 3),), ((3, 5),)], True)
    assert part_of_speech(sentence.tokens[1].tag) == "PV"


def test_an_edge_where_no_clitic_ends_is_kept_too(stages):
    given = unsplit("وصل ال|وفد", Proposition(0, arguments=(Argument("ARG0", ((2, 3),)),)))
    (sentence,) = stages.tag([given], 1)
    assert sentence.text_of(sentence.propositions[0].arguments[0].spans) == "وفد"


def test_tagging_the_same_tokens_again_changes_nothing(stages):
    (sentence,) = stages.tag_text("سعت الشرطة لاعتقال من ساعدك، وهم كثيرون.")
    bare = tuple(Token(token.word, offsets=token.offsets) for token in sentence.tokens)
    (again,) = stages.tag([replace(sentence, tokens=bare)], 1)
    assert [t.morphology.unvocalized for t in again.tokens] == [
        t.morphology.unvocalized for t in sentence.tokens
    ]


def test_a_named_predicate_is_split_off_and_made_a_verb(stages):
    (sentence,) = stages.analyze("دخل المدير وجلس.")
    whole = Token("وجلس", "NOUN_PROP", offsets=(11, 15))
    given = replace(sentence, tokens=(*sentence.tokens[:2], whole, sentence.tokens[-1]))
    (named,) = with_predicates([given], ["جلس"], stages)
    (proposition,) = named.propositions
    token = named.tokens[proposition.predicate]
    assert (token.word, part_of_speech(token.tag)) == ("جلس", "PV")
    assert unvocalized(proposition.lemma).startswith("jls")
    assert named.tree.end == len(named.tokens)


@pytest.mark.parametrize(
    ("noun", "verb"),
    [
        *[("اعتقال", "AEtql"), ("مقتل", "qtl"), ("زيارت", "zAr"), ("الدعم", "dEm")],
        *[("إغلاق", ">glq"), ("استقالة", "AstqAl"), ("تسمية", "smY"), ("مشاركة", "$Ark")],
    ],
)
def test_an_event_noun_has_a_verb(stages, noun, verb):
    assert unvocalized(stages.verb_of(Token(noun))).partition("-")[0] == verb


def test_other_words_have_no_verb(stages):
    assert [stages.verb_of(Token(word)) for word in ("برتقالة", "2008", None)] == [None] * 3
