"""Scoring by characters, where the two sides are split differently."""

import io
import json
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arsrl
from arsrl import Argument, Constituent, Proposition, Sentence, Token, evaluate
from arsrl.errors import InputError
from arsrl.evaluation import Score, f1_difference
from arsrl.render.analysis import write_analysis
from arsrl.sentence import Place

pytestmark = pytest.mark.filterwarnings("error")


def sentence(written, *propositions, tag="NN", **fields):
    """`+` parts the tokens of a word. With no tag, it is a sentence of a span corpus."""
    tokens = []
    for word in re.finditer(r"[^\s+]+", written):
        start = word.start() - written.count("+", 0, word.start())
        tokens.append(Token(word[0], tag, offsets=(start, start + len(word[0]))))
    text = written.replace("+", "")
    return Sentence(tuple(tokens), propositions=propositions, text=text, **fields)


def at(predicate, kind=None, **roles):
    arguments = [
        Argument(role, tuple(zip(edges[::2], edges[1::2], strict=True)))
        for role, edges in roles.items()
    ]
    return Proposition(predicate, arguments=tuple(arguments), kind=kind)


GOLD = sentence("و+كتب+ها الولد+.", at(1, ARG1=(2, 3), ARG0=(3, 4)), tag=None)


def test_characters_count_and_not_tokens_or_punctuation_at_the_edges():
    result = evaluate([GOLD], [sentence("وكتب+ها ال+ولد.", at(0, ARG1=(1, 2), ARG0=(2, 4)))])
    assert (result.overall, result.predicates, result.verb) == ((2, 0, 0), (1, 0, 0), (0, 1, 1))
    assert result.to_dict()["by_characters"]
    assert "Scored by: characters" in str(result)


def test_sides_that_are_split_alike_go_by_tokens_unless_gold_has_only_spans():
    predicted = [sentence("و+كتب+ها الولد+.", at(1, ARG1=(2, 3), ARG0=(3, 5)))]
    tagged = sentence("و+كتب+ها الولد+.", *GOLD.propositions)
    by_tokens = evaluate([tagged], predicted)
    assert (by_tokens.overall, by_tokens.by_characters) == ((1, 1, 1), False)
    assert evaluate([GOLD], predicted).overall == (2, 0, 0)


def test_a_late_difference_changes_the_rule_for_the_whole_corpus():
    gold = [sentence("نام الولد+.", at(0, ARG0=(1, 2))), sentence("و+قال له", at(1))]
    predicted = [sentence("نام الولد+.", at(0, ARG0=(1, 3))), sentence("وقال ل+ه", at(0))]
    result = evaluate(iter(gold), iter(predicted))
    assert (result.by_characters, result.overall, result.perfect) == (True, (1, 0, 0), 2)


def test_the_same_tokens_may_be_spelled_differently():
    gold, predicted = (sentence(text, at(0, ARG0=(1, 2))) for text in ("نام الولد", "nAm Alwld"))
    assert evaluate([gold], [predicted]).overall == (1, 0, 0)
    with pytest.raises(InputError, match="different texts"):
        evaluate([gold, gold], [predicted, sentence("نام ال+ولد")])


def test_a_treebank_with_no_text_is_scored_by_its_words():
    gold = Sentence(tuple(Token(t.word, "NN") for t in GOLD.tokens), None, GOLD.propositions)
    assert evaluate([gold], [sentence("وكتبها الولد.", at(0, ARG0=(1, 2)))]).overall == (1, 0, 1)


def test_a_predicate_pairs_with_the_word_that_it_overlaps_most():
    def predicates(written, *chosen):
        return evaluate([GOLD], [sentence(written, *map(at, chosen))]).predicates

    assert predicates("وكتبها الولد.", 0) == (1, 0, 0)
    assert predicates("وكت+بها الولد.", 1) == (0, 1, 1)
    closer = sentence("وك+تب+ها الولد.", at(0), at(1, ARG1=(2, 3)))
    assert evaluate([GOLD], [closer]).overall == (1, 0, 1)


def test_any_token_of_a_long_gold_predicate_pairs_with_it():
    gold = sentence("سوف يزور", Proposition(1, verb_spans=((0, 2),)), tag=None)
    assert evaluate([gold], [sentence("سوف يزور", at(0))]).predicates == (1, 0, 0)


def test_pieces_of_an_argument_are_joined_only_against_a_span_corpus():
    predicted = [sentence("نام ولد صغير ج+دا", at(0, ARG0=(1, 2, 3, 5)))]
    for tag, overall in ((None, (1, 0, 0)), ("NN", (0, 1, 1))):
        gold = [sentence("نام ولد صغير جدا", at(0, ARG0=(1, 4)), tag=tag)]
        assert evaluate(gold, predicted).overall == overall


def test_each_kind_of_predicate_gets_its_score():
    written = "أعلن مقتل جندي أمس"
    gold = sentence(written, at(0, "verb", ARG1=(1, 3)), at(1, "noun", ARG1=(2, 3)), tag=None)
    guess = sentence(written, at(0, ARG1=(1, 3)), at(1, "verb"), at(3, ARG0=(2, 3)))
    result = evaluate([gold], [guess])
    assert result.kinds == {"verb": (1, 0, 0), "noun": (0, 1, 1)}
    assert result.to_dict()["kinds"]["verb"]["f1"] == 100
    assert re.search(r"\nEvent nouns +0 +1 +1 ", str(result))
    assert evaluate([GOLD], [GOLD]).kinds == {}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["وكتبها", "البنت."], r"(?s)\(g:1\) has `الولد.`.*sentence 2 \(p:2\) has `البنت.`"),
        (["وكتبها"], r"predicted corpus ends early.*\(g:1\)"),
        (["وكتبها الولد. ثم"], r"gold corpus ends early.*\(p:1\)"),
        (["وكتبها الولد.", "ثم"], r"gold corpus ends early.*\(p:2\)"),
    ],
)
def test_different_texts_are_refused(texts, message):
    predicted = [sentence(text, source=Place("p", line)) for line, text in enumerate(texts, 1)]
    with pytest.raises(InputError, match=message):
        evaluate([replace(GOLD, source=Place("g", 1))], predicted)


def test_masked_words_cannot_be_scored_by_characters():
    with pytest.raises(InputError, match="needs words"):
        evaluate([GOLD], [Sentence((Token(None),) * 5)])


def test_neither_side_is_read_far_ahead_though_their_sentences_never_end_together():
    read = Counter()

    def side(name, *texts):
        for text in texts:
            read[name] += 1
            assert abs(read["gold"] - read["predicted"]) <= 2
            yield sentence(text, tag=None)

    predicted = side("predicted", "نام", *["الولد نام"] * 49, "الولد")
    assert evaluate(side("gold", *["نام الولد"] * 50), predicted).sentences == 50


LETTERS = "ab.c«de»fg،hij"


@st.composite
def splittings(draw, tag):
    """Cut `LETTERS` into sentences and tokens. Also give the arguments as places in `LETTERS`."""
    edges = sorted({0, len(LETTERS)} | draw(st.sets(st.integers(1, len(LETTERS) - 1))))
    ends = sorted({0, len(LETTERS)} | draw(st.sets(st.sampled_from(edges), max_size=3)))
    sentences, marks = [], {}
    for first, last in pairwise(ends):
        tokens = list(pairwise(edge for edge in edges if first <= edge <= last))
        indices = st.integers(0, len(tokens) - 1)
        propositions = []
        for index in draw(st.sets(indices, max_size=2)):
            if LETTERS[slice(*tokens[index])].isalpha():
                start, end = sorted(draw(st.tuples(indices, indices)))
                propositions.append(at(index, ARG0=(start, end + 1)))
                marks[tokens[index]] = tokens[start][0], tokens[end][1]
        gap = draw(st.sampled_from(["+", " ", " \n"]))
        written = gap.join(LETTERS[start:end] for start, end in tokens)
        tree = tag and Constituent("TOP", 0, len(tokens), tuple(range(len(tokens))))
        sentences.append(sentence(written, *propositions, tag=tag, tree=tree))
    return sentences, marks, list(pairwise(edges))


@given(splittings(None), splittings("NN"))
def test_the_counts_are_those_of_comparing_sets_of_characters(truth, guess):
    (gold, wanted, words), (predicted, found, _) = truth, guess

    def content(span):
        return [i for i in range(*span) if LETTERS[i].isalpha()] or span

    def share(one, other):
        one, other = set(range(*one)), set(range(*other))
        return len(one & other) / len(one | other)

    claims = {}
    for predicate in found:
        word = max(words, key=lambda word: share(word, predicate))
        claims.setdefault(word, []).append(predicate)
    closest = {w: max(rivals, key=lambda p: share(w, p)) for w, rivals in claims.items()}
    right = sum(content(wanted[w]) == content(found[closest[w]]) for w in wanted.keys() & closest)
    result = write_analysis(gold, predicted, io.StringIO(), title="")
    assert result.overall == Score(right, len(found) - right, len(wanted) - right)
    assert len(result.by_sentence) == len(gold)
    assert result == evaluate(gold, predicted)


def test_the_analysis_knows_which_gold_spans_the_tree_lacks():
    tree = Constituent("TOP", 0, 3, (0, Constituent("NP", 1, 3, (1, 2))))
    page = io.StringIO()
    write_analysis([GOLD], [sentence("وكتبها الولد+.", at(0), tree=tree)], page, title="")
    found = re.findall(r'class="mistake">✗ (.*?)<', page.getvalue())
    assert found == ["No matching node: ARG1", "Missed: ARG0"]


def test_raw_text_is_measured_against_a_span_corpus(cli, tmp_path):
    text = "افتتح الوزير مدرسة. وزار الرئيس المدينة."
    lines = [
        {"predicate": [0, 5], "arguments": [{"role": "ARG0", "span": [6, 12]}]},
        {"predicate": [21, 24], "arguments": [{"role": "ARG0", "span": [25, 31]}]},
    ]
    gold, predicted = tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl"
    gold.write_text(json.dumps({"text": text, "propositions": lines}))
    arsrl.write(arsrl.load("starter").label_text(text), predicted)
    scores = json.loads(cli("evaluate", gold, predicted, "--json").stdout)
    assert (scores["sentences"], scores["roles"]["ARG0"]["correct"]) == (1, 2)
    assert "calibration_error_percent" in scores
    labeled, perfect = (evaluate(arsrl.read(gold), arsrl.read(p)) for p in (predicted, gold))
    assert f1_difference(perfect, labeled).value == 100 - labeled.overall.f1
