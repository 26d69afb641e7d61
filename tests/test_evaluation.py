import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl import Argument, Proposition, Sentence, Token, evaluate
from arsrl.errors import ArsrlWarning, InputError
from arsrl.evaluation import Score, f1_difference
from arsrl.sentence import Place

pytestmark = pytest.mark.filterwarnings("error")


def argument(role, *edges, **fields):
    return Argument(role, tuple(zip(edges[::2], edges[1::2], strict=True)), **fields)


def proposition(*arguments, at=0, **fields):
    return Proposition(at, arguments=arguments, **fields)


def sentence(*propositions, length=8, **fields):
    return Sentence((Token(None),) * length, propositions=propositions, **fields)


AGENT, THEME = argument("ARG0", 1, 2), argument("ARG1", 2, 4)


def test_implicit_arguments_are_not_scored():
    gold = [sentence(proposition(argument("ARG0"), THEME))]
    predicted = [sentence(proposition(argument("ARG2", probability=0.3), THEME))]
    result = evaluate(gold, predicted)
    assert (result.overall, list(result.roles), result.perfect) == ((1, 0, 0), ["ARG1"], 1)
    assert result.calibration_error is None


def test_nested_gold_arguments_each_count():
    gold = [sentence(proposition(THEME, argument("ARG2", 3, 4)))]
    assert evaluate(gold, [sentence(proposition(THEME))]).overall == (1, 0, 1)


def test_invented_predicates_cost_precision_once_they_are_found():
    gold = [sentence(proposition(AGENT, lemma="katab"), proposition(THEME, at=5))]
    guesses = proposition(AGENT, lemma="kAtab"), proposition(AGENT, THEME, at=7)
    found = evaluate(gold, [sentence(*guesses, predicates="found")])
    assert (found.overall, found.predicates, found.propositions) == ((1, 2, 1), (1, 1, 1), 2)
    assert found.to_dict()["predicates"]["f1"] == 50
    assert evaluate(gold, [sentence(*guesses)], found_predicates=True) == found


def test_each_kind_of_unpaired_predicate_gives_one_warning():
    gold = [
        sentence(proposition(AGENT, lemma="katab"), proposition(at=5), source=Place("g", 3))
    ] * 2
    predicted = [sentence(proposition(AGENT, lemma="qAl"), proposition(THEME, at=7))] * 2
    with pytest.warns(ArsrlWarning) as caught:
        result = evaluate(gold, predicted)
    assert (result.overall, result.predicates) == ((0, 0, 2), None)
    assert len(caught) == 3
    assert all(": 2, the first in sentence 1 (g:3)" in str(w.message) for w in caught)


@pytest.mark.parametrize("lemmas", [(None, "katab"), ("katab", None), (None, None)])
def test_a_predicate_with_no_lemma_pairs_by_position(lemmas):
    gold, predicted = ([sentence(proposition(AGENT, lemma=lemma))] for lemma in lemmas)
    assert evaluate(gold, predicted).overall == (1, 0, 0)


def test_two_propositions_on_one_token_pair_in_order():
    gold = [sentence(proposition(AGENT), proposition(THEME))]
    assert evaluate(gold, gold).overall == (2, 0, 0)


def test_both_spellings_of_a_role_share_golds_row():
    gold = [sentence(proposition(argument("A0", 1, 2), argument("AM-TMP", 4, 5)))]
    predicted = [sentence(proposition(AGENT, argument("ARGM-TMP", 4, 6)))]
    with pytest.warns(ArsrlWarning, match="ARG0 for A0, ARGM-TMP for AM-TMP"):
        assert evaluate(gold, predicted).roles == {"A0": (1, 0, 0), "AM-TMP": (0, 1, 1)}


def test_roleset_accuracy_needs_rolesets_on_both_sides():
    def senses(*rolesets):
        return [sentence(proposition(roleset=roleset)) for roleset in rolesets]

    gold = senses("01", "02", "01", "01", None)
    assert evaluate(gold, senses("01", "01", "01", None, "01")).roleset_accuracy == 50
    assert "roleset_accuracy_percent" not in evaluate(gold, senses(*[None] * 5)).to_dict()


def test_calibration_error_weighs_each_bin_by_its_size():
    guesses = [("ARG0", 1.0), ("ARG0", 0.9), ("ARG1", 0.95), ("ARG0", 0.25)]
    predicted = [sentence(proposition(argument(r, 1, 2, probability=p))) for r, p in guesses]
    result = evaluate([sentence(proposition(AGENT))] * 4, predicted)
    assert result.calibration_error == pytest.approx(75 * (0.95 - 2 / 3) + 25 * 0.75)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([], r"predicted corpus ends early.*sentence 1 \(g:3\)"),
        ([sentence(), sentence()], "gold corpus ends early.*sentence 2"),
        ([sentence(length=7, source=Place("p", 9))], r"\(g:3\) has 8 tokens.*\(p:9\) has 7"),
    ],
)
def test_different_sentences_are_refused(predicted, message):
    with pytest.raises(InputError, match=message):
        evaluate([sentence(source=Place("g", 3))], predicted)


ARGUMENTS = st.builds(argument, st.sampled_from(["ARG0", "ARG1"]), st.just(1), st.integers(2, 4))


@given(st.lists(st.tuples(st.lists(ARGUMENTS), st.lists(ARGUMENTS))))
def test_counts_are_multiset_intersections(sides):
    def expected(key):
        for gold, predicted in sides:
            shared = (Counter(map(key, gold)) & Counter(map(key, predicted))).total()
            yield Score(shared, len(predicted) - shared, len(gold) - shared)

    result = evaluate(*([sentence(proposition(*s[side])) for s in sides] for side in (0, 1)))
    assert list(result.by_sentence) == list(expected(lambda a: a))
    assert result.overall == Score.total(result.roles.values())
    assert result.unlabeled == Score.total(expected(lambda a: a.spans))


def system(answers):
    predicted = [sentence(proposition(AGENT if right else THEME)) for right in answers]
    return evaluate([sentence(proposition(AGENT))] * len(answers), predicted)


def test_the_bootstrap_interval_agrees_with_the_normal_one():
    rng = random.Random(0)
    good, poor = ([rng.random() < rate for _ in range(400)] for rate in (0.8, 0.6))
    gains = [100 * (a - b) for a, b in zip(good, poor, strict=True)]
    mean = sum(gains) / 400
    margin = 1.96 * sum((gain - mean) ** 2 for gain in gains) ** 0.5 / 400
    difference = f1_difference(system(good), system(poor))
    assert difference == pytest.approx((mean, mean - margin, mean + margin), abs=0.5)
    assert difference.significant
    assert difference == f1_difference(system(good), system(poor))


def test_the_bootstrap_is_paired():
    same = system([True, False, True])
    assert f1_difference(same, same) == (0, 0, 0)
    with pytest.raises(InputError, match="same gold"):
        f1_difference(same, system([True]))
