"""Saved models depend on these values. Never regenerate the cases: add a new name instead."""

import json
from itertools import islice
from pathlib import Path
from zlib import crc32

import pytest

import arsrl
from arsrl.features import extraction  # noqa: F401  (fills the table of templates)
from arsrl.features.batch import Batch
from arsrl.features.candidates import CANDIDATES
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.features.templates import TEMPLATES
from arsrl.features.trees import TREES, trees
from arsrl.text.features import Describer
from arsrl.text.parser_features import describe

CASES = Path(__file__).parent / "cases"
RECORDED = json.loads((CASES / "features/values.json").read_text("utf-8"))
SENTENCES = list(arsrl.read(CASES / "features/sentences.jsonl"))


def frames(candidates):
    for parse in map(Parse, SENTENCES):
        for p in parse.sentence.propositions:
            frame = Frame(parse, p.predicate, parse.lemma(p.predicate, p.lemma), roleset=p.roleset)
            yield frame.over(CANDIDATES[candidates](frame))


def candidate_spans(name):
    return [[list(f.parse.span(node)) for node in f.candidates] for f in frames(name)]


def template_values(name):
    batch = Batch(list(frames("all")))
    values = iter(TEMPLATES[name](batch).tolist())
    return [list(islice(values, len(frame.candidates))) for frame in batch.frames]


def tree_texts(name):
    examples = trees(list(frames("pruned")), TREES[name])()
    return [examples.tree(0, row) for row in range(len(examples))]


def tagger_features(front_end, word_list):
    """A checksum for each word: its splits' features run to thousands of characters."""
    places = {place: number for number, place in enumerate(front_end._tagger.places)}
    describer, words = Describer(front_end._tagger.reader._lexicon, places), word_list.split()
    described = describer([describer.options(word) for word in words])
    return [[w, crc32(repr(own).encode())] for w, own in zip(words, described, strict=True)]


def parser_features(front_end, text):
    (sentence,) = front_end.analyze(text)
    return [list(token) for token in describe(sentence.tokens)]


@pytest.fixture(scope="module")
def front_end():
    return arsrl.load(CASES / "models/1-pipeline.arsrl").front_end


@pytest.mark.parametrize("name", RECORDED["candidates"])
def test_a_candidate_set_keeps_its_nodes(name):
    assert candidate_spans(name) == RECORDED["candidates"][name]


@pytest.mark.parametrize("name", RECORDED["templates"])
def test_a_template_keeps_its_values(name):
    assert template_values(name) == RECORDED["templates"][name]


@pytest.mark.parametrize("name", RECORDED["trees"])
def test_a_tree_keeps_its_shape(name):
    assert tree_texts(name) == RECORDED["trees"][name]


def test_the_tagger_keeps_its_features(front_end):
    for words, expected in RECORDED["tagger"].items():
        assert tagger_features(front_end, words) == expected


def test_the_parser_keeps_its_features(front_end):
    for text, expected in RECORDED["parser"].items():
        assert parser_features(front_end, text) == expected
