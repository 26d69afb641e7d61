"""Labelers whose boundaries come from a network, and training from spans alone."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

import arsrl
from arsrl import starter
from arsrl.errors import ArsrlWarning, InputError, ModelError, OptionError
from arsrl.labeling import model_file
from arsrl.labeling.words import untagged
from tiny_networks import WINDOW, save_encoder, tiny_recipe

TREEBANK = starter.sentences("train")[::6]
TEXT = TREEBANK[0].text
ARREST = {
    "text": "تم اعتقال المتهم أمس.",
    "propositions": [
        {"predicate": [0, 2], "kind": "verb", "arguments": [{"role": "ARG1", "span": [3, 20]}]},
        {
            "predicate": [3, 9],
            "kind": "noun",
            "lemma": "اعتقل",
            "arguments": [{"role": "ARG1", "span": [10, 16]}],
        },
    ],
}


def as_spans(sentence):
    """Keep a sentence's text and its roles' characters: no tokens, tags, senses or tree."""

    def characters(start, end):
        return [sentence.tokens[start].offsets[0], sentence.tokens[end - 1].offsets[1]]

    propositions = [
        {
            "predicate": characters(p.predicate, p.predicate + 1),
            "kind": "verb",
            "arguments": [
                {"role": a.role, "span": characters(*a.spans[0])} for a in p.arguments if a.spans
            ],
        }
        for p in sentence.propositions
    ]
    return {"text": sentence.text, "propositions": propositions}


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def roles(sentence):
    return [
        (sentence.tokens[p.predicate].word, a.role, sentence.text_of(a.spans))
        for p in sentence.propositions
        for a in p.arguments
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")
    save_encoder(folder / "encoder")
    write(folder / "spans.jsonl", [*[ARREST] * 8, *map(as_spans, TREEBANK)])
    return folder


@pytest.fixture(scope="module")
def with_encoder(folder):
    corpus = arsrl.read(folder / "spans.jsonl")
    labeler = arsrl.train(corpus, tiny_recipe("accurate"), encoder=folder / "encoder")
    labeler.save(folder / "with_encoder.arsrl")
    return labeler


@pytest.fixture(scope="module")
def plain(folder):
    labeler = arsrl.train(arsrl.read(folder / "spans.jsonl"), tiny_recipe("starter"))
    labeler.save(folder / "plain.arsrl")
    return labeler


@pytest.fixture(params=["with_encoder", "plain"])
def labeler(request):
    return request.getfixturevalue(request.param)


def f1_from_text(labeler, gold):
    return arsrl.evaluate(gold, labeler.label_text([s.text for s in gold])).overall.f1


def test_a_network_learns_its_spans_and_each_is_a_node(labeler, folder):
    assert f1_from_text(labeler, list(arsrl.read(folder / "spans.jsonl"))) > 70
    for sentence in labeler.label_text([s.text for s in TREEBANK]):
        nodes = {(phrase.start, phrase.end) for phrase in sentence.tree.walk()}
        for argument in (a for p in sentence.propositions for a in p.arguments if a.spans):
            assert 0 < argument.probability < 1
            assert all(span in nodes or span[1] - span[0] == 1 for span in argument.spans)


def test_an_event_noun_has_its_verbs_lemma_and_no_made_up_sense(labeler):
    (sentence,) = labeler.label_text(ARREST["text"])
    verb, noun = sentence.propositions
    assert (verb.kind, verb.voice, verb.roleset) == ("verb", "active", None)
    assert (noun.kind, noun.voice, noun.roleset) == ("noun", None, None)
    assert arsrl.arabic.unvocalized(noun.lemma) == "AEtql"
    assert ("اعتقال", "ARG1", "المتهم") in roles(sentence)


def test_a_saved_and_a_pickled_model_answer_alike(labeler, tmp_path):
    labeler.save(tmp_path / "model")
    expected = list(labeler.label_text(TEXT))
    assert list(arsrl.load(tmp_path / "model").label_text(TEXT)) == expected
    assert list(pickle.loads(pickle.dumps(labeler)).label_text(TEXT)) == expected


def test_explain_adds_up_to_the_score_that_labeling_gave(labeler):
    (sentence,) = labeler.label_text(TEXT)
    arguments = [a for p in sentence.propositions for a in p.arguments if a.spans]
    explanations = labeler.explain(sentence)
    assert [(e.role, e.span) for e in explanations] == [(a.role, *a.spans) for a in arguments] != []
    for explanation, argument in zip(explanations, arguments, strict=True):
        boundary, role = explanation.decisions
        assert [name for name, _ in boundary.parts] == ["network"]
        total = role.intercept + sum(value for _, value in role.parts)
        assert total == pytest.approx(argument.score, abs=1e-3) == role.value
        assert explanation.probability == pytest.approx(argument.probability)


def test_tokens_and_named_predicates_give_the_roles_of_raw_text(labeler):
    (sentence,) = labeler.label_text(ARREST["text"])
    (given,) = labeler.label_tokens([[token.word for token in sentence.tokens]])
    assert roles(given) == roles(sentence)
    assert [(e.role, e.text) for e in labeler.explain(given)] == [
        row[1:] for row in roles(given) if row[2]
    ]
    (named,) = labeler.label_text(ARREST["text"], predicates=["اعتقال"])
    assert roles(named) == [row for row in roles(sentence) if row[0] == "اعتقال"]


def test_given_trees_and_tags_stay_and_only_their_nodes_are_arguments(plain):
    for gold, found in zip(TREEBANK, plain.label(TREEBANK), strict=True):
        assert (found.tokens, found.tree) == (gold.tokens, gold.tree)
        assert [p.lemma for p in found.propositions] == [p.lemma for p in gold.propositions]
    assert arsrl.evaluate(TREEBANK, plain.label(TREEBANK)).overall.f1 > 70
    treeless = [replace(sentence, tree=None) for sentence in TREEBANK[:9]]
    assert [s.tokens for s in plain.label(treeless)] == [s.tokens for s in treeless]


def test_labeling_a_span_corpus_reads_none_of_its_arguments(plain, tmp_path):
    # These spans cut through words, where the tagger would follow them if it saw them.
    odd = {"predicate": [0, 2], "arguments": [{"role": "ARG4", "span": [5, 13]}]}
    bare = {"predicate": [0, 2], "arguments": []}
    rows = [{"text": ARREST["text"], "propositions": [p]} for p in (odd, bare)]
    first, second = plain.label(arsrl.read(write(tmp_path / "two.jsonl", rows)))
    assert first == second


def test_a_sentence_far_past_the_encoders_window_is_labelled_to_its_end(with_encoder):
    clauses = [sentence.text.rstrip(".") for sentence in TREEBANK[:8]]
    assert len("".join(clauses)) > 8 * WINDOW
    (sentence,) = with_encoder.label_text("، ".join(clauses), one_per_line=True)
    last = max(a.spans[0][1] for p in sentence.propositions for a in p.arguments if a.spans)
    assert last > 0.8 * len(sentence.tokens)


def test_input_with_nothing_to_label_passes_through(labeler):
    with pytest.warns(ArsrlWarning, match="no Arabic"):
        assert [s.propositions for s in labeler.label_text("... ? Hello")] == [(), ()]
    assert list(labeler.label([arsrl.Sentence(())])) == [arsrl.Sentence(())]
    masked = replace(TREEBANK[0], tokens=tuple(replace(t, word=None) for t in TREEBANK[0].tokens))
    with pytest.raises(InputError, match=r"starter:1: the words are masked"):
        list(labeler.label([masked]))


def test_the_encoder_may_move_but_other_weights_are_refused(with_encoder, folder, tmp_path):
    model = folder / "with_encoder.arsrl"
    moved = arsrl.load(model, encoder=shutil.copytree(folder / "encoder", tmp_path / "moved"))
    assert list(moved.label_text(TEXT)) == list(with_encoder.label_text(TEXT))
    other = arsrl.load(model, encoder=save_encoder(tmp_path / "other", seed=1))
    with pytest.raises(ModelError, match="has other weights than the model learnt from"):
        list(other.label_text(TEXT))


def test_options_for_an_encoder_are_refused_where_there_is_none(plain, folder):
    with pytest.raises(OptionError, match="--device are for an encoder"):
        arsrl.load(folder / "plain.arsrl", device="cuda")
    with pytest.raises(OptionError, match=r"no \[network\]"):
        arsrl.train(TREEBANK, "default", encoder="any")
    with pytest.raises(OptionError, match=r"needs network\.encoder"):
        arsrl.load_recipe("default", kernel="poly3(encoder)")


def test_a_network_that_does_not_fit_its_settings_is_refused(plain, tmp_path):
    with model_file.unpacked(plain.to_bytes(), "model") as (description, arrays):
        description["recipe"]["network"]["predicate_width"] += 2
    (tmp_path / "model").write_bytes(model_file.pack(description, arrays))
    with pytest.raises(ModelError, match="do not fit its settings"):
        arsrl.load(tmp_path / "model")


def test_without_torch_only_an_encoder_is_refused_and_with_the_fix(plain, with_encoder, folder):
    def label(model):
        program = "import sys; sys.modules['torch'] = None; from arsrl.cli import main; main()"
        command = [sys.executable, "-c", program, "label", "--model", folder / model]
        return subprocess.run(command, input=TEXT, capture_output=True, encoding="utf-8")

    assert '"ARG' in label("plain.arsrl").stdout
    refused = label("with_encoder.arsrl")
    assert refused.returncode == 1 and 'pip install ".[encoder]"' in refused.stderr


def test_the_command_trains_on_an_encoder_from_a_treebank(cli, folder, tmp_path):
    arsrl.write(TREEBANK, tmp_path / "treebank.jsonl")
    (tmp_path / "tiny.toml").write_text(tiny_recipe("accurate").to_toml())
    options = ["--pipeline", "--encoder", folder / "encoder", "--recipe", tmp_path / "tiny.toml"]
    cli("train", tmp_path / "treebank.jsonl", *options, "--model", tmp_path / "model")
    assert f1_from_text(arsrl.load(tmp_path / "model"), TREEBANK) > 70


def test_silver_sentences_teach_the_network():
    gold, silver = TREEBANK[:30], TREEBANK[30:]
    gold = [untagged(sentence) for sentence in gold]
    recipe = tiny_recipe("starter", epochs=1, silver_epochs=8)
    taught = arsrl.train(gold, recipe, silver=silver)
    alone = arsrl.train(gold, tiny_recipe("starter"))
    assert f1_from_text(taught, silver) > f1_from_text(alone, silver) + 20


def test_spans_alone_train_a_labeler_with_no_network(folder):
    spans = list(arsrl.read(folder / "spans.jsonl"))
    labeler = pickle.loads(pickle.dumps(arsrl.train(spans, pipeline=True)))
    assert f1_from_text(labeler, spans) > 70
    assert [row["lemma"] for row in arsrl.events(labeler.label_text(ARREST["text"]))] == [
        "تم",
        "اعتقل",
    ]
    with pytest.raises(InputError, match=r"spans\.jsonl:1: this sentence has no tree"):
        arsrl.train(spans)


def test_spans_mix_with_a_treebank(folder):
    spans = list(arsrl.read(folder / "spans.jsonl"))[:20]
    labeler = arsrl.train([*TREEBANK[20:60], *spans], pipeline=True)
    assert min(f1_from_text(labeler, spans), f1_from_text(labeler, TREEBANK[20:60])) > 70


def test_a_span_that_cannot_be_learnt_is_named_with_its_line(tmp_path):
    verb, noun = ARREST["propositions"]
    crossing = [
        verb | {"arguments": [{"role": "ARG1", "span": [3, 16]}]},
        noun | {"arguments": [{"role": "ARG1", "span": [10, 20]}]},
    ]
    covering = [verb | {"arguments": [{"role": "ARG2", "span": [0, 9]}]}]
    rows = [ARREST, *(ARREST | {"propositions": some} for some in (crossing, covering))]
    with pytest.warns(ArsrlWarning) as caught:
        arsrl.train(arsrl.read(write(tmp_path / "odd.jsonl", rows)), pipeline=True)
    message = str(caught[0].message)
    assert "odd.jsonl:2: ARG1 «المتهم أمس» of «اعتقال» crosses «اعتقال المتهم»" in message
    assert "odd.jsonl:3: ARG2 «تم اعتقال» of «تم» covers its predicate" in message


def test_a_verbs_lemma_finds_its_event_noun_with_its_light_verbs_tense(plain):
    (sentence,) = plain.label_text(ARREST["text"], predicates=["اعتقل"])
    (event,) = arsrl.events([sentence])
    assert (event["predicate"], event["kind"], event["tense"]) == ("اعتقال", "noun", "past")
    assert sentence.numbering == "arabic-roles"
