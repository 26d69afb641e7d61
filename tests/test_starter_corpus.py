"""Checks of the starter corpus's Arabic and annotation. Each lists the lines that break it."""

import re
from collections import Counter

import pytest

import arsrl
from arsrl import starter
from arsrl.arabic import to_arabic
from arsrl.errors import OptionError
from arsrl.sentence import Constituent

SENTENCES = starter.sentences()
VERB = re.compile(r"(PV|IV\d\w+\+IV)(_PASS)?\+")


def phrases(*labels):
    return [(s, p) for s in SENTENCES for p in s.tree.walk() if p.label in labels]


def head(sentence, node):
    """The first word of a phrase, passing over demonstratives, particles and quotation marks."""
    tokens = (
        [sentence.tokens[node]] if isinstance(node, int) else sentence.tokens[node.start : node.end]
    )
    return next((t for t in tokens if not re.match("DEM|RESTRIC|PUNC", t.tag)), tokens[0])


def case(sentence, node):
    return head(sentence, node).morphology.case


def is_feminine(token):
    """Numbers and broken plurals can have the feminine ending too, but their lemmas do not."""
    return "FEM_SG" in token.tag and token.morphology.lemma.endswith("p")


def children(phrase, label):
    return [c for c in phrase.children if isinstance(c, Constituent) and c.label == label]


def verbs():
    for sentence, phrase in phrases("VP"):
        index = next(c for c in phrase.children if isinstance(c, int))
        if VERB.match(sentence.tokens[index].tag):
            yield sentence, phrase, index


def test_every_fifth_sentence_of_each_document_is_for_testing():
    documents = {s.document: [] for s in SENTENCES}
    for sentence in SENTENCES:
        documents[sentence.document].append(sentence)
    test = [s for document in documents.values() for s in document[4::5]]
    held_out = {s.source for s in test}
    assert len(SENTENCES) >= 500
    assert starter.sentences("test") == test
    assert starter.sentences("train") == [s for s in SENTENCES if s.source not in held_out]


def test_an_unknown_part_is_refused():
    with pytest.raises(OptionError, match="train, test, all"):
        starter.sentences("dev")


def test_a_sentence_is_placed_by_its_number_and_not_by_the_installation():
    assert str(list(arsrl.read("starter"))[6].source) == "starter:7"


def test_no_sentence_is_repeated():
    counts = Counter(s.text.removeprefix("و") for s in SENTENCES)
    assert [text for text, count in counts.items() if count > 1] == []


def test_sentences_are_of_moderate_length_and_end_with_a_stop():
    assert [s.source for s in SENTENCES if not 5 <= len(s.tokens) <= 30] == []
    assert [s.source for s in SENTENCES if s.text[-1] not in ".؟"] == []


def test_offsets_cover_the_text_and_show_each_word():
    for sentence in SENTENCES:
        assert re.fullmatch("[ء-غف-ي0-9 .،:؟«»]+", sentence.text), sentence.source
        end = 0
        for token in sentence.tokens:
            assert sentence.text[end : token.offsets[0]] in ("", " "), sentence.source
            start, end = token.offsets
            typed, word = sentence.text[start:end], token.word
            joined = (word[1:], word[2:], word[:-1], *(word[:-1] + letter for letter in "تيائؤ"))
            assert typed == word or typed in joined, sentence.source
        assert end == len(sentence.text)


def test_every_word_has_a_lemma_a_gloss_and_its_vowels():
    for token in (t for s in SENTENCES for t in s.tokens):
        features = token.morphology
        assert features.lemma and features.gloss and features.vocalized
        if token.word.isalpha():
            assert (
                to_arabic(re.sub("[aiuo~FNK`]", "", features.vocalized)).replace("ٱ", "ا")
                == token.word
            )


def test_prepositions_and_construct_nouns_govern_the_genitive():
    wrong = []
    for sentence, phrase in phrases("PP", "NP"):
        first = phrase.children[0]
        if phrase.label == "PP" and isinstance(first, int):
            assert sentence.tokens[first].tag == "PREP", sentence.source
        if isinstance(first, int) and not sentence.tokens[first].tag.startswith("NOUN_NUM"):
            for complement in children(phrase, "NP"):
                if case(sentence, complement) not in ("GEN", None):
                    wrong.append(sentence.source)
                if sentence.tokens[first].tag.startswith("DET"):
                    wrong.append(sentence.source)
    assert wrong == []


def test_nothing_governed_by_a_clause_is_genitive():
    assert [
        sentence.source
        for sentence, phrase in phrases("S", "VP")
        for child in children(phrase, "NP") + children(phrase, "ADJP")
        if case(sentence, child) == "GEN"
    ] == []


def test_adjectives_agree_with_their_nouns():
    wrong = []
    for sentence, phrase in phrases("NP"):
        noun = head(sentence, phrase)
        for child in phrase.children[1:]:
            if isinstance(child, int):
                if sentence.tokens[child - 1].tag == "CONJ":
                    noun = sentence.tokens[child]
                    continue
            elif child.label != "ADJP":
                continue
            adjective = head(sentence, child)
            if "ADJ" not in adjective.tag or "NOUN_PROP" in noun.tag:
                continue
            construct = noun.morphology.definiteness == "DEF" and "DET" not in noun.tag
            for feature in ("case",) if construct else ("case", "definiteness"):
                values = {getattr(t.morphology, feature) for t in (noun, adjective)} - {None}
                if len(values) > 1:
                    wrong.append((sentence.source, adjective.word, feature))
            if is_feminine(noun) and "ADJ+" in adjective.tag and "FEM" not in adjective.tag:
                wrong.append((sentence.source, adjective.word, "gender"))
    feminine_without_suffix = {"حامل"}
    assert [w for w in wrong if w[1] not in feminine_without_suffix] == []


def test_a_verb_has_one_subject_and_agrees_with_it():
    wrong = []
    for sentence, phrase, index in verbs():
        verb = sentence.tokens[index].morphology
        subjects = [head(sentence, c) for c in children(phrase, "NP") if case(sentence, c) == "NOM"]
        feminine = any(map(is_feminine, subjects))
        if (
            len(subjects) > 1
            or (subjects and verb.number != "S")
            or (feminine and verb.gender != "FEM")
        ):
            wrong.append(sentence.source)
    assert wrong == []


def test_anna_takes_an_accusative_subject_and_an_a_verb():
    wrong = []
    for sentence, phrase in phrases("SBAR"):
        clause = phrase.children[-1]
        lemma, first = sentence.tokens[clause.start - 1].morphology.lemma, clause.children[0]
        if lemma == ">an" and sentence.tokens[clause.start].morphology.mood in ("I", "J"):
            wrong.append(sentence.source)
        if lemma == ">an" and first.label != "VP":
            wrong.append(sentence.source)
        if lemma in (">an~a", "<in~a") and (
            first.label == "VP" or case(sentence, first) not in ("ACC", None)
        ):
            wrong.append(sentence.source)
    assert wrong == []


def test_every_verb_is_a_predicate():
    found = {(s.source, index) for s, _, index in verbs()}
    tagged = {(s.source, i) for s in SENTENCES for i, t in enumerate(s.tokens) if VERB.match(t.tag)}
    assert sorted(tagged - found) == []
    assert found <= {(s.source, p.predicate) for s in SENTENCES for p in s.propositions}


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


def test_a_passive_has_no_agent_and_a_reference_has_its_antecedent():
    wrong = []
    for sentence in SENTENCES:
        for proposition in sentence.propositions:
            roles = {argument.role for argument in proposition.arguments}
            if "PASS" in sentence.tokens[proposition.predicate].tag and "ARG0" in roles:
                wrong.append(sentence.source)
            if any(role.startswith("R-") and role[2:] not in roles for role in roles):
                wrong.append(sentence.source)
    assert wrong == []


def test_every_phrase_beside_a_verb_has_a_role():
    wrong = []
    for sentence, phrase, index in verbs():
        spans = {
            s
            for p in sentence.propositions
            if p.predicate == index
            for a in p.arguments
            for s in a.spans
        }
        for label in ("NP", "PP", "SBAR", "S", "ADJP", "ADVP"):
            unlabelled = any((c.start, c.end) not in spans for c in children(phrase, label))
            if unlabelled and not children(phrase, "VP"):
                wrong.append(sentence.source)
    assert wrong == []
