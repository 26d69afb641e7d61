"""The checks of whether some input suits a model."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import arsrl
from arsrl import Morphology, Token, starter
from arsrl.corpus import brackets
from arsrl.errors import InputError
from arsrl.features.batch import Batch
from arsrl.features.candidates import pruned
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.features.readers import READERS
from arsrl.features.templates import TEMPLATES
from arsrl.labeling import system

TRAIN, TEST = starter.sentences("train"), starter.sentences("test")
ENGLISH = brackets.parse("(S (NP (PRP She)) (VP (VBD left)))")


@pytest.fixture(scope="module")
def labeler():
    return arsrl.train(TRAIN[::4])


def warnings_of(labeler, sentences):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert len(list(labeler.label(sentences))) == len(sentences)
    return [str(warning.message) for warning in caught]


def changed(sentences, change):
    return [replace(s, tokens=tuple(map(change, s.tokens))) for s in sentences]


def without(sentences, feature):
    def change(token):
        if feature == "word":
            return Token(None, token.tag, token.morphology._replace(unvocalized=None))
        return replace(token, morphology=token.morphology._replace(**{feature: None}))

    return changed(sentences, change)


def retagged(sentences):
    return changed(sentences, lambda token: replace(token, tag=token.tag[:2].lower()))


@pytest.mark.filterwarnings("ignore:this sentence")
def test_input_that_cannot_work_with_the_model_is_named(labeler):
    for sentences in ([ENGLISH], TEST[:150] + [ENGLISH] * 300):
        with pytest.raises(InputError, match="is English, but the model was trained on Arabic"):
            list(labeler.label(sentences))
    (message,) = warnings_of(labeler, retagged(TEST[:30]))
    assert "not in the model's tag set" in message
    (message,) = warnings_of(labeler, TRAIN[:200] + without(without(TRAIN[:200], "case"), "word"))
    assert "the input lacks: case, word." in message


@pytest.mark.parametrize("at", [0, 199, 200])
@pytest.mark.parametrize("batch_tokens", [100, 8000])
def test_an_odd_sentence_is_treated_alike_wherever_it_stands(
    labeler, at, batch_tokens, monkeypatch
):
    monkeypatch.setattr(system, "_BATCH_TOKENS", batch_tokens)
    before, after = TRAIN[:at], TRAIN[at:200]
    (message,) = warnings_of(labeler, [*before, ENGLISH, *after])
    assert "this sentence is not in the model's language" in message
    assert not warnings_of(labeler, before + retagged(without(TEST[:1], "word")) + after)


def test_only_the_features_that_the_model_reads_are_missed(labeler):
    bare = without(without(TEST[:30], "gloss"), "vocalized")
    assert not warnings_of(labeler, bare)
    (message,) = warnings_of(arsrl.train(TRAIN[:60], "diab2008"), bare)
    assert "lacks: gloss, vocalized." in message
    assert not warnings_of(arsrl.train(TRAIN[:60], "diab2008", kernel="ast"), without(bare, "case"))


UNFIT = "(S (NP (NOUN+CASE_DEF_NOM بيت)) (VP (IV1S+IV+IVSUFF_MOOD:I أسكن)))"


def test_the_table_of_readers_lists_the_templates_that_change_without_a_feature():
    def values(sentences):
        frames = [
            Frame(parse, p.predicate, parse.lemma(p.predicate, None), roleset="01")
            for parse in (Parse(sentence, given=False) for sentence in sentences)
            for p in parse.sentence.propositions
        ]
        batch = Batch([frame.over(pruned(frame)) for frame in frames])
        return {name: template(batch).tolist() for name, template in TEMPLATES.items()}

    corpus = [*TEST[::2], *arsrl.read(Path(__file__).parent / "cases/features/sentences.jsonl")]
    # Only the person tells that this verb's subject is not the noun before it.
    corpus.append(replace(brackets.parse(UNFIT), propositions=(arsrl.Proposition(1),)))
    corpus += without(corpus, "word")
    whole = values(corpus)
    for feature in {"word", *Morphology._fields} - {"unvocalized"}:
        lacking = values(without(corpus, feature))
        changing = {name for name in TEMPLATES if lacking[name] != whole[name]}
        assert changing == set(READERS.get(feature, "").split()), feature
