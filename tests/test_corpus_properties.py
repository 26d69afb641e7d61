"""What is written reads back, and no damage to a file gives anything but a result or an error."""

import contextlib
import io
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arsrl
from arsrl import Argument, Morphology, Proposition, Token
from arsrl.corpus import brackets
from arsrl.corpus.counts import Counts
from arsrl.corpus.formats import WRITTEN
from arsrl.errors import InputError
from corpus_samples import BRAT, EXAMPLES, MORPHOLOGY, example, saved

pytestmark = pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")

WORDS = ["كَتَبَ", "ktb", "*akar", "#", "*", "-", "-LRB-", "a#b", "١٢", '"']
leaves = st.builds(
    "({} {})".format, st.sampled_from(["PV", "DET+NOUN", "PUNC"]), st.sampled_from(WORDS)
)


def phrases(children):
    labels = st.sampled_from(["S", "NP-SBJ", "WHNP"])
    return st.builds(
        "({} {})".format, labels, st.lists(children, min_size=1, max_size=4).map(" ".join)
    )


@st.composite
def sentences(draw):
    """A tree with propositions whose arguments are one or two phrases that do not overlap."""
    sentence = brackets.parse(draw(phrases(st.recursive(leaves, phrases, max_leaves=8))))
    length = len(sentence.tokens)
    nodes = sorted(
        {(p.start, p.end) for p in sentence.tree.walk()} | {(i, i + 1) for i in range(length)}
    )
    propositions = []
    for predicate in sorted(draw(st.sets(st.integers(0, length - 1), max_size=3))):
        taken, spans = {predicate}, {}
        for span in draw(st.lists(st.sampled_from(nodes), max_size=5)):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                spans.setdefault(draw(st.sampled_from(["ARG0", "R-ARG0", "ARGM-TMP"])), []).append(
                    span
                )
        arguments = [Argument(role, tuple(sorted(pieces))) for role, pieces in spans.items()]
        lemma = draw(st.sampled_from([None, "bada>-a", "*akar", "كَتَب"]))
        propositions.append(
            Proposition(predicate, lemma, None, tuple(sorted(arguments, key=lambda a: a.spans)))
        )
    return replace(sentence, propositions=tuple(propositions))


@pytest.mark.parametrize("format", WRITTEN)
@settings(max_examples=40)
@given(st.lists(sentences(), min_size=1, max_size=3))
def test_what_is_written_reads_back(tmp_path_factory, format, corpus):
    path = tmp_path_factory.mktemp("written") / "out.txt"
    arsrl.write(corpus, path, format=format)
    back = list(arsrl.read(path, format=format))
    assert [s.propositions for s in back] == [s.propositions for s in corpus]
    if format == "conllu":
        assert [t.word for s in back for t in s.tokens] == [
            t.word for s in corpus for t in s.tokens
        ]
    elif format != "props":
        assert [(s.tokens, s.tree) for s in back] == [(s.tokens, s.tree) for s in corpus]


@settings(max_examples=40)
@given(sentences(), st.text(), st.floats(-9, 9))
def test_jsonl_keeps_any_text(tmp_path_factory, sentence, text, score):
    token = Token(text, text, Morphology(gloss=text), (0, len(text)))
    found = Proposition(0, text, text, (Argument("A", (), score, 0.5, Morphology(person="3")),), ())
    sentence = replace(
        sentence,
        tokens=(token, *sentence.tokens[1:]),
        propositions=(found,),
        text=text,
        document=text,
    )
    path = tmp_path_factory.mktemp("written") / "out.jsonl"
    arsrl.write([sentence], path)
    assert list(arsrl.read(path)) == [sentence]
    assert len(path.read_text(encoding="utf-8").splitlines()) == 1


PIECES = [
    *'()*#-:,;+/|"[]{}\\\t\n \x00٣²',
    *("", "0", "7", "-1", "9" * 5000, "1e999", "null", "true", "[]", "{}", "\\ud800"),
    *("(V*)", "(-NONE- *)", "-NONE-", "C-", "\n\n"),
]
SAVED_JSONL = (
    Path(__file__).with_name("cases").joinpath("formats/version-1.jsonl").read_text("utf-8")
)


def mutations(text):
    """Yield copies of `text` with a few pieces replaced, added or repeated."""
    generator = random.Random(text)
    for _ in range(int(os.environ.get("ARSRL_MUTATIONS", "100"))):
        pieces = re.findall(
            generator.choice([r"\w+|\W", r'"[^"]*"|\S|\s', r"\S+|\s+", r".*\n"]), text
        )
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(pieces))
            pieces[start : start + generator.randint(0, 1)] = [
                generator.choice(generator.choice([PIECES, pieces]))
            ]
        yield "".join(pieces)


def use(path, **options):
    with contextlib.suppress(InputError):
        corpus, counts = list(arsrl.read(path, **options)), Counts()
        for sentence in corpus:
            counts.add(sentence)
        for format in WRITTEN:
            arsrl.write(corpus, io.StringIO(), format=format)
        arsrl.write(corpus, path.with_name("again.jsonl"))
        return corpus
    return None


@pytest.mark.parametrize(
    ("format", "text"), [*EXAMPLES.items(), ("jsonl", SAVED_JSONL)], ids=[*EXAMPLES, "saved"]
)
def test_a_damaged_corpus_gives_a_result_or_an_error(tmp_path, format, text):
    outcomes = set()
    for index, damaged in enumerate(mutations(text)):
        options = [{}, {"format": format}, {"format": format, "skip_bad": True}][index % 3]
        corpus = use(example(tmp_path, format, damaged), **options)
        outcomes.add(corpus is None)
        if corpus:
            assert list(arsrl.read(tmp_path / "again.jsonl")) == corpus, damaged
    assert outcomes == {True, False}


def test_a_damaged_brat_file_gives_a_result_or_an_error(tmp_path):
    saved(tmp_path, "a.txt", "وكتبها\nالولد\n")
    results = [use(saved(tmp_path, "a.ann", damaged)) for damaged in mutations(BRAT)]
    assert {result is None for result in results} == {True, False}


@pytest.mark.parametrize(
    ("option", "text"),
    [*(("morphology", text) for text in MORPHOLOGY.values()), ("trees", EXAMPLES["brackets"])],
    ids=[*MORPHOLOGY, "trees"],
)
def test_a_damaged_layer_gives_a_result_or_an_error(tmp_path, option, text):
    corpus = example(tmp_path, "conll2012")
    results = [
        use(corpus, **{option: saved(tmp_path, "layer", damaged)}) for damaged in mutations(text)
    ]
    assert {result is None for result in results} == {True, False}
