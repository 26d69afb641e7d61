from hypothesis import given
from hypothesis import strategies as st

from arsrl import Constituent, Proposition, Sentence, Token, evaluate
from arsrl.evaluation import Score
from arsrl.evaluation.mistakes import Kind, mistakes
from arsrl.evaluation.pairing import Doubts, by_tokens
from examples_to_draw import argument

TREE = Constituent("TOP", 0, 9, (0, Constituent("NP", 1, 3, (1, 2)), *range(3, 9)))


def corpus(arguments, tree=TREE):
    return [Sentence((Token(None),) * 9, tree, (Proposition(0, arguments=tuple(arguments)),))]


def found(gold, predicted, tree=TREE):
    comparison = by_tokens(*corpus(gold, tree), *corpus(predicted, tree), 1, False, Doubts())
    return list(mistakes(comparison.pairs[0], comparison.view().nodes))


def test_each_kind_is_told_apart():
    gold = [("ARG0", 1, 3), ("ARG1", 3, 4), ("ARG2", 4, 6), ("ARG3", 6, 7)]
    predicted = [("ARG0", 1, 2), ("ARG2", 3, 4), ("ARG2", 4, 5), ("ARG3", 7, 8)]
    gold, predicted = ([argument(*a) for a in side] for side in (gold, predicted))
    assert found(gold, predicted) == [
        (Kind.WRONG_SPAN, gold[0], predicted[0]),
        (Kind.WRONG_ROLE, gold[1], predicted[1]),
        (Kind.NO_NODE, gold[2], predicted[2]),
        (Kind.MISSED, gold[3], None),
        (Kind.EXCESS, None, predicted[3]),
    ]
    assert found(gold, predicted, tree=None)[2].kind == Kind.WRONG_SPAN


def test_equal_spans_pair_before_overlapping_ones():
    gold = [argument("ARG0", 1, 3), argument("ARG1", 2, 3)]
    kinds = [mistake.kind for mistake in found(gold, [argument("ARG0", 2, 3)])]
    assert kinds == [Kind.MISSED, Kind.WRONG_ROLE]


ARGUMENTS = st.lists(
    st.builds(argument, st.sampled_from(["ARG0", "ARG1"]), st.integers(1, 2), st.integers(3, 5))
)


@given(ARGUMENTS, ARGUMENTS)
def test_a_repair_is_what_scoring_the_fixed_prediction_gives(gold, predicted):
    score = evaluate(corpus(gold), corpus(predicted)).overall
    fixed = list(predicted)
    for mistake in found(gold, predicted):
        if mistake.predicted:
            fixed.remove(mistake.predicted)
        if mistake.gold:
            fixed.append(mistake.gold)
        score = Score.total([score, mistake.repair])
        assert evaluate(corpus(gold), corpus(fixed)).overall == score
    assert score == (len(gold), 0, 0)
