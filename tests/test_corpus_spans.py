"""JSONL lines that give text, and roles by character offsets."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arsrl
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import read_text, roles, saved

TEXT = "وكتبها الولد الصغير."
LINE = {
    "id": "demo/1",
    "text": TEXT,
    "propositions": [
        {
            "predicate": [1, 4],
            "kind": "verb",
            "lemma": "كتب",
            "passive": False,
            "arguments": [{"role": "ARG1", "span": [4, 6]}, {"role": "ARG0", "span": [7, 19]}],
        }
    ],
}


def read_line(folder, **changes):
    (sentence,) = read_text(folder, json.dumps(LINE | changes), "spans.jsonl")
    return sentence


def marking(predicate, *spans):
    return [{"predicate": predicate, "arguments": [{"role": "ARG0", "span": s} for s in spans]}]


def words(sentence):
    return [token.word for token in sentence.tokens]


def test_text_is_cut_at_spaces_and_at_the_edges_of_spans(tmp_path):
    sentence = read_line(tmp_path)
    assert words(sentence) == ["و", "كتب", "ها", "الولد", "الصغير", "."]
    assert (sentence.id, sentence.text, sentence.offset) == ("demo/1", TEXT, None)
    assert (sentence.is_split, sentence.predicates, sentence.tree) == (False, "given", None)
    (found,) = sentence.propositions
    assert (found.predicate, found.kind, found.lemma, found.voice) == (1, "verb", "كتب", "active")
    assert roles(found) == [("ARG1", (2, 3)), ("ARG0", (3, 5))]


@pytest.mark.parametrize("key", ["tokens", "words"])
def test_given_tokens_are_kept_but_for_the_edges_of_spans(tmp_path, key):
    pairs = [[0, 1], [1, 6], [6, 6], [7, 9], [9, 12], [13, 19]]
    listed = pairs if key == "tokens" else [{"span": pair, "upos": "X"} for pair in pairs]
    sentence = read_line(tmp_path, **{key: listed})
    assert words(sentence) == ["و", "كتب", "ها", "ال", "ولد", "الصغير", "."]
    assert sentence.is_split
    assert {token.tag for token in sentence.tokens} == {None}


def test_a_predicate_over_several_tokens_is_the_longest_of_them(tmp_path):
    sentence = read_line(tmp_path, tokens=[[0, 1], [1, 4]], propositions=marking([0, 4]))
    assert sentence.propositions[0] == arsrl.Proposition(1, verb_spans=((0, 2),))


def test_spaces_at_the_edges_of_a_span_do_not_count(tmp_path):
    spaced, tight = (
        read_line(tmp_path, propositions=marking([1, 4], s)) for s in ([6, 13], [7, 12])
    )
    assert spaced == tight


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"propositions": marking([1, 4], [7, 21])}, r"\[7, 21\] of ARG0 lies outside"),
        ({"propositions": marking([-1, 4])}, "of the predicate lies outside"),
        ({"propositions": marking([1, 4], [12, 7])}, "ends before it starts"),
        ({"propositions": marking([1, 4], [7, 7])}, "is empty"),
        ({"propositions": marking([1, 4], [6, 7])}, "is empty"),
        ({"propositions": marking(1)}, r"propositions\[0\].predicate"),
        ({"propositions": [{"predicate": [1, 4], "kind": "Verbs"}]}, "verb or noun"),
        ({"tokens": [[0, 4], [1, 6]]}, "no overlap"),
        ({"text": " ", "propositions": []}, '"text" is empty'),
        ({"text": "و " * 2001, "propositions": []}, "more than 2,000 tokens"),
    ],
)
def test_a_bad_span_is_named_with_its_line(tmp_path, changes, cause):
    lines = json.dumps(LINE) + "\n" + json.dumps(LINE | changes)
    with pytest.raises(InputError, match=rf"(?s)spans.jsonl:2: .*{cause}"):
        read_text(tmp_path, lines, "spans.jsonl")


@given(st.data(), st.text("وقال،. \n\u200fa()", min_size=1), st.booleans())
def test_spans_keep_their_characters_and_survive_writing(tmp_path_factory, data, text, has_tokens):
    folder, text = tmp_path_factory.getbasetemp(), text + "ب"
    places = st.sampled_from([i for i, c in enumerate(text) if c not in " \n\u200f"])
    spans = st.tuples(places, places).map(lambda pair: (min(pair), max(pair) + 1))
    predicate, *arguments = data.draw(st.lists(spans, min_size=1, max_size=4))
    tokens = [data.draw(spans)] if has_tokens else None
    sentence = read_line(
        folder, id=7, text=text, tokens=tokens, propositions=marking(predicate, *arguments)
    )
    assert words(sentence) == [text[slice(*token.offsets)] for token in sentence.tokens]
    found = [sentence.text_of(a.spans) for a in sentence.propositions[0].arguments]
    assert found == [text[start:end] for start, end in arguments]
    arsrl.write([sentence], folder / "again.jsonl")
    assert list(arsrl.read(folder / "again.jsonl")) == [sentence]


def test_kind_and_voice_are_written_only_when_set(tmp_path):
    sentence = read_line(tmp_path)
    plain = replace(sentence, propositions=(arsrl.Proposition(1),), id=None, is_split=True)
    arsrl.write([sentence, plain], tmp_path / "out.jsonl")
    assert list(arsrl.read(tmp_path / "out.jsonl")) == [sentence, plain]
    full, bare = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    for key in ('"kind"', '"voice"', '"id"', '"is_split"'):
        assert key in full
        assert key not in bare


def test_other_formats_say_what_they_drop(tmp_path):
    with pytest.warns(ArsrlWarning, match="kinds and voices, sentence ids, text and offsets"):
        arsrl.write([read_line(tmp_path)], tmp_path / "out.props")


def test_commands_take_the_span_layout(cli, tmp_path):
    path = saved(tmp_path, "spans.jsonl", json.dumps(LINE))
    assert "ARG0" in cli("check", path).stdout
    assert "الولد الصغير" in cli("show", path).stdout
