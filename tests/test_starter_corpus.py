"""The built-in corpus: its parts, and that its layers fit each other."""

import pytest

import arsrl
from arsrl import starter
from arsrl.arabic.clitics import written_words
from arsrl.errors import OptionError

SENTENCES = starter.sentences()


def test_every_fifth_sentence_of_each_document_is_for_testing():
    documents = {s.document: [] for s in SENTENCES}
    for sentence in SENTENCES:
        documents[sentence.document].append(sentence)
    test = [s for document in documents.values() for s in document[4::5]]
    held_out = {s.source for s in test}
    assert (len(SENTENCES), len(test), len({s.text for s in SENTENCES})) == (1011, 202, 1011)
    assert starter.sentences("test") == test
    assert starter.sentences("train") == [s for s in SENTENCES if s.source not in held_out]


def test_an_unknown_part_is_refused():
    with pytest.raises(OptionError, match="train, test, all"):
        starter.sentences("dev")


def test_a_sentence_is_placed_by_its_number_and_not_by_the_installation():
    assert str(list(arsrl.read("starter"))[6].source) == "starter:7"


def test_joined_tokens_are_spelled_as_in_the_text():
    for sentence in SENTENCES:
        pieces = [piece for word in written_words(sentence.tokens) for piece in word.pieces]
        assert pieces == [sentence.text[slice(*token.offsets)] for token in sentence.tokens]


def test_every_word_has_a_lemma_a_gloss_and_its_vowels():
    features = [token.morphology for sentence in SENTENCES for token in sentence.tokens]
    assert all(own.lemma and own.gloss and own.vocalized for own in features)


def test_arguments_are_phrases_that_do_not_overlap_or_repeat_a_numbered_role():
    wrong = []
    for sentence in SENTENCES:
        nodes = {(phrase.start, phrase.end) for phrase in sentence.tree.walk()}
        for proposition in sentence.propositions:
            spans = [span for argument in proposition.arguments for span in argument.spans]
            covered = [proposition.predicate, *(i for span in spans for i in range(*span))]
            numbered = [a.role for a in proposition.arguments if a.role[-1].isdigit()]
            if not set(spans) <= nodes or any(len(set(x)) < len(x) for x in (covered, numbered)):
                wrong.append(sentence.source)
    assert wrong == []
