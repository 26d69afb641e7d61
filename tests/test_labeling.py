from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arsrl
from arsrl import Argument, Morphology, Proposition, Sentence, starter
from arsrl.corpus import brackets
from arsrl.errors import ArsrlWarning, InputError, OptionError
from arsrl.features.parse import Parse
from arsrl.labeling import calibration
from arsrl.labeling.decoding import decode_jointly, penalty
from arsrl.labeling.overlap import resolve_overlaps
from arsrl.labeling.recipe import RECIPES
from arsrl.labeling.system import Piece, joined

TRAIN, TEST = starter.sentences("train"), starter.sentences("test")
WITHOUT_A_NETWORK = [name for name in RECIPES if not arsrl.load_recipe(name).network]


@pytest.fixture(scope="module")
def labeler():
    return arsrl.train(TRAIN)


@pytest.mark.parametrize("recipe", WITHOUT_A_NETWORK)
def test_every_recipe_learns_and_survives_saving(recipe, tmp_path):
    trained = arsrl.train(TRAIN[::2], recipe)
    labelled = list(trained.label(TEST))
    assert arsrl.evaluate(TEST, labelled).overall.f1 > (75 if recipe == "default" else 60)
    trained.save(tmp_path / "model")
    loaded = arsrl.load(tmp_path / "model")
    assert loaded.recipe == arsrl.load_recipe(recipe)
    assert list(loaded.label(TEST)) == labelled


def test_a_common_word_that_is_never_an_argument_is_no_candidate(labeler, monkeypatch, tmp_path):
    def candidates(model):
        system = model.system
        parses = [system.parse(sentence, given=True) for sentence in TRAIN]
        _, frames = system.predicates(parses, [False] * len(parses), 1)
        return {f.parse.labels[n] for f in frames for n in system.with_candidates(f).candidates}

    assert "CC" in candidates(labeler)
    monkeypatch.setattr("arsrl.labeling.lexicon._IDLE", 20)
    arsrl.train(TRAIN).save(tmp_path / "model")
    loaded = arsrl.load(tmp_path / "model")
    assert {"CC", "NP", "PP"} & candidates(loaded) == {"NP", "PP"}
    assert arsrl.evaluate(TEST, loaded.label(TEST)).overall.f1 > 75


def test_unmarked_sentences_are_reported_unless_they_teach_a_pipeline(recwarn):
    unmarked = [replace(s, propositions=(), predicates="unmarked") for s in TRAIN[20:23]]
    arsrl.train(TRAIN[:20] + unmarked, pipeline=True)
    assert not [w for w in recwarn if "nothing marks" in str(w.message)]
    with pytest.warns(ArsrlWarning, match=f"predicates: 3, the first at {unmarked[0].source}"):
        arsrl.train(TRAIN[:20] + unmarked)


@pytest.mark.parametrize("kernel", ["poly1", "poly6", "ast", "EAST", "scf + 0.5*poly2"])
def test_every_kernel_fits_its_training_data(kernel):
    recipe = arsrl.load_recipe("diab2008").changed({"boundary.c": 100, "roles.c": 100})
    trained = arsrl.train(TRAIN[:60], recipe, kernel=kernel)
    assert arsrl.evaluate(TRAIN[:60], trained.label(TRAIN[:60])).overall.f1 > 90


def test_the_thread_count_does_not_change_the_file():
    assert (
        arsrl.train(TRAIN[::3], threads=1).to_bytes()
        == arsrl.train(TRAIN[::3], threads=3).to_bytes()
    )


def test_labeling_reads_no_gold_role_or_sense(labeler):
    wrong = (Argument("ARG4", ((0, 1),)),)
    spoiled = [
        replace(
            s, propositions=tuple(replace(p, roleset="09", arguments=wrong) for p in s.propositions)
        )
        for s in TEST
    ]
    assert list(labeler.label(spoiled)) == list(labeler.label(TEST))


def test_finding_predicates_reads_none_of_the_given_ones(labeler):
    bare = [replace(s, propositions=(), predicates="unmarked") for s in TEST]
    found = list(labeler.label(bare))
    assert found == list(labeler.label(TEST, find_predicates=True))
    assert {sentence.predicates for sentence in found} == {"found"}
    scores = arsrl.evaluate(TEST, found)
    assert scores.predicates.f1 > 95


def test_only_a_verb_whose_senses_were_learnt_gets_one(labeler):
    learnt = {p.lemma for sentence in TRAIN for p in sentence.propositions}
    pairs = [
        (truth, guess)
        for gold, found in zip(TEST, labeler.label(TEST), strict=True)
        for truth, guess in zip(gold.propositions, found.propositions, strict=True)
    ]
    assert {guess.roleset for truth, guess in pairs if truth.lemma not in learnt} == {None}
    right = [truth.roleset == guess.roleset for truth, guess in pairs if truth.lemma in learnt]
    assert sum(right) > 0.9 * len(right)


def test_a_paper_recipe_takes_the_verbs_for_predicates():
    sentence = brackets.parse(
        "(S (VP (PV+PVSUFF_SUBJ:3MS نام) (NP (DET+NOUN+CASE_DEF_NOM الولد))))"
    )
    with pytest.warns(ArsrlWarning, match="lacks: gloss, lemma, vocalized"):
        (labelled,) = arsrl.train(TRAIN[:80], "diab2008").label([sentence])
    assert [(p.predicate, p.lemma) for p in labelled.propositions] == [(0, "nAm")]


def test_labeling_streams_in_order_and_whatever_the_batch(labeler):
    def endless():
        while True:
            yield from TEST

    stream, whole = labeler.label(endless()), list(labeler.label(TEST))
    assert [next(stream) for _ in range(5 * len(TEST))] == whole * 5
    assert next(labeler.label([TEST[7]])) == whole[7]


def test_sentences_with_nothing_to_label_pass_through(labeler):
    verbless = replace(TEST[0], propositions=())
    lone = Sentence(TEST[0].tokens[1:2], arsrl.Constituent("TOP", 0, 1, (0,)), (Proposition(0),))
    assert list(labeler.label([verbless, Sentence(())])) == [verbless, Sentence(())]
    assert [a.spans for a in next(labeler.label([lone])).propositions[0].arguments] in ([], [()])
    assert list(labeler.label([])) == []


@pytest.mark.filterwarnings("ignore:.*UNRELIABLE")
def test_a_dropped_subject_is_implicit_and_unscored(labeler):
    def arguments(rest):
        sentence = brackets.parse(f"(S (VP (PV+PVSUFF_SUBJ:3FS زارت) {rest}))")
        sentence = replace(sentence, propositions=(Proposition(0, "zAr-u"),), predicates="given")
        return next(labeler.label([sentence])).propositions[0].arguments

    visited = "(NP (DET+NOUN+NSUFF_FEM_SG+CASE_DEF_ACC المدينة))"
    agreement = Morphology(number="S", gender="FEM", person="3")
    assert arguments(visited)[1:] == (Argument("ARG0", (), agreement=agreement),)
    overt = arguments("(NP (DET+NOUN+NSUFF_FEM_SG+CASE_DEF_NOM الوزيرة)) " + visited)
    assert [(a.role, a.spans) for a in overt] == [("ARG0", ((1, 2),)), ("ARG1", ((2, 3),))]


@pytest.mark.filterwarnings("ignore:.*UNRELIABLE")
@pytest.mark.parametrize("given", [Proposition(1, kind="noun"), Proposition(7)])
def test_the_inputs_propositions_do_not_sway_found_ones(labeler, given):
    sentence = brackets.parse("(S (VP (PV+PVSUFF_SUBJ:3MS أصبح) (VP (IV3MS+IV يعمل))))")
    no_arguments = replace(labeler.system, recipe=replace(labeler.recipe, threshold=99.0))
    plain, marked = (
        next(no_arguments.label([replace(sentence, propositions=own)], find=True)).propositions
        for own in ((), (given,))
    )
    assert marked == plain
    assert (plain[0].predicate, plain[0].arguments) == (0, ())


def test_a_verb_whose_subject_is_a_clause_drops_none(labeler):
    uses = [p for s in labeler.label(TRAIN + TEST) for p in s.propositions if p.lemma == ">amokan"]
    assert uses
    assert all(argument.spans for use in uses for argument in use.arguments)


def test_probabilities_are_calibrated(labeler):
    labelled = list(labeler.label(TEST))
    chances = [
        a.probability for s in labelled for p in s.propositions for a in p.arguments if a.spans
    ]
    assert 0 < min(chances) < 0.6 < 0.95 < max(chances) < 1
    assert arsrl.evaluate(TEST, labelled).calibration_error < 6


def test_the_logistic_fit_recovers_known_weights():
    rng = np.random.default_rng(0)
    rows, weights = (
        rng.normal(size=(20_000, len(calibration.PRIOR))),
        np.linspace(-1, 1, len(calibration.PRIOR)),
    )
    rows[:, 0], roles = 1, rng.choice(["ARG0", "ARG1"], len(rows))
    logits = rows @ weights + (roles == "ARG1") * (0.5 - rows[:, 3])
    right = rng.random(len(rows)) < 1 / (1 + np.exp(-logits))
    fitted = calibration.Calibration.fit(rows, roles.tolist(), right.tolist())
    np.testing.assert_allclose(fitted.weights[4:], weights[4:], atol=0.07)
    difference = np.subtract(fitted.roles["ARG1"], fitted.roles["ARG0"])
    np.testing.assert_allclose(difference, [0.5, -1], atol=0.1)
    errors = fitted.probabilities(rows, roles.tolist()) - 1 / (1 + np.exp(-logits))
    assert abs(errors).mean() < 0.01


def test_the_node_with_most_overlaps_goes_first_and_ties_go_by_score():
    assert resolve_overlaps([(0, 4), (0, 2), (2, 4)], [9, 1, 1]) == [1, 2]
    assert resolve_overlaps([(0, 4), (0, 2)], [2, 1]) == [0]
    assert resolve_overlaps([(0, 4), (0, 2)], [1, 2]) == [1]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 4)), max_size=8))
def test_no_overlap_remains_and_lone_spans_stay(pairs):
    spans = [(start, start + length) for start, length in pairs]
    kept = resolve_overlaps(spans, range(len(spans)))
    tokens = [token for index in kept for token in range(*spans[index])]
    assert len(tokens) == len(set(tokens))
    for index, (start, end) in enumerate(spans):
        assert index in kept or sum(a < end and start < b for a, b in spans) > 1


def test_joint_decoding_finds_the_best_assignment():
    names, rng = ["ARG0", "ARG1", "C-ARG1", "R-ARG0"], np.random.default_rng(0)

    def total(scores, choice):
        roles = [names[index] for index in choice]
        return sum(scores[at, i] - penalty(names[i], roles[:at]) for at, i in enumerate(choice))

    for _ in range(100):
        scores = rng.normal(scale=0.6, size=(3, 4))
        best = max(product(range(4), repeat=3), key=lambda choice: total(scores, choice))
        assert decode_jointly(scores, names) == list(best)


def test_continuations_join_their_argument_or_start_one():
    parse = Parse(brackets.parse("(S (A a) (B b) (C c))"))
    roles = ["ARG1", "C-ARG0", "C-ARG1"]
    pieces = [
        Piece(node, role, 1.0, 0.5) for node, role in zip(parse.token_nodes, roles, strict=True)
    ]
    assert joined(parse, pieces) == [
        Argument("ARG1", ((0, 1), (2, 3)), 1.0, 0.25),
        Argument("ARG0", ((1, 2),), 1.0, 0.5),
    ]


@pytest.mark.parametrize("recipe", WITHOUT_A_NETWORK)
@pytest.mark.parametrize("count", [1, 3, 40])
def test_a_tiny_corpus_with_a_single_role_trains(recipe, count):
    def only_arg0(p):
        return replace(p, arguments=tuple(a for a in p.arguments if a.role == "ARG0"))

    corpus = [replace(s, propositions=tuple(map(only_arg0, s.propositions))) for s in TRAIN]
    corpus = [s for s in corpus if s.propositions and s.propositions[0].arguments][:count]
    labelled = list(arsrl.train(corpus, recipe).label(corpus))
    assert {a.role for s in labelled for p in s.propositions for a in p.arguments} <= {"ARG0"}
    assert count < 40 or arsrl.evaluate(corpus, labelled).overall.f1 > 80


def test_a_corpus_with_nothing_to_learn_gets_a_plain_answer():
    with pytest.raises(InputError, match="no predicates"):
        arsrl.train([])
    with pytest.raises(InputError, match="no argument"):
        arsrl.train([replace(TRAIN[0], propositions=(Proposition(0),))])
    with pytest.raises(InputError, match="has no tree"):
        arsrl.train([replace(TRAIN[0], tree=None)])


def test_the_candidate_limit_is_said():
    with pytest.warns(ArsrlWarning, match="only the first 300 boundary candidates"):
        trained = arsrl.train(TRAIN[:100], "diab2008", max_candidates=300)
    assert len(trained.system.boundary.machine.support) <= 300
    assert arsrl.load_recipe("diab2008").max_candidates == 350_000


def test_a_printed_recipe_can_be_edited_and_trained(cli, tmp_path):
    text = cli("recipe", "moschitti2005-hierarchical").stdout
    path = tmp_path / "mine.toml"
    path.write_text(text)
    assert arsrl.load_recipe(path) == arsrl.load_recipe("moschitti2005-hierarchical")
    path.write_bytes(
        text.replace("poly3+poly3*scf", "ast").replace("\n", "\r\n").encode("utf-8-sig")
    )
    groups = arsrl.train(TRAIN[:50], path).system.roles.groups
    assert groups["AX"].stage.extractor.kernel.names == ["ast"]
    assert groups["AM"].stage.extractor.kernel.names == ["paf", "poly3"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"roles.kernal": "ast"}, "unknown key 'roles.kernal'. Did you mean 'roles.kernel'"),
        ({"roles.kernel": "ast+poly7"}, r"\[roles\], unknown kernel 'poly7'"),
        ({"roles.kernel": None}, "roles.kernel is missing"),
        ({"boundary.c": -1}, "boundary.c is -1, but must be a number above 0"),
        ({"boundary.decay": "high"}, "decay is 'high'"),
        ({"roles.features": ["lemma+pth"]}, "unknown feature 'pth'. Did you mean 'path'"),
        ({"roles.features": []}, "needs at least one feature"),
        ({"candidates": "some"}, "unknown candidates 'some'"),
        ({"max_candidates": 1.5}, "max_candidates is 1.5"),
        ({"groups": {"AX": {"kernel": "ast"}}}, "groups.AM is missing"),
        ({"groups": {"AX": {"kernel": "ast", "c": True}}}, "groups.AX.c is True"),
        ({"groups": {"AXX": {"kernel": "ast"}}}, "unknown group 'AXX'. Did you mean 'AX'"),
        ({"decoder": "jont"}, "unknown decoder 'jont'. Did you mean 'joint'"),
        ({"threshold": float("nan")}, "threshold is nan, but must be a number"),
        ({"roles.c": float("inf")}, "roles.c is inf"),
        ({"roles.features": "path"}, "must be a list of strings"),
        ({"min_probability": 0.5}, "must be 0 unless calibrate"),
        ({"boundary": 3}, "boundary is 3, but must be a table"),
    ],
)
def test_a_wrong_key_or_value_is_named(change, message):
    with pytest.raises(OptionError, match=message):
        arsrl.load_recipe("diab2008").changed(change)


def test_values_from_numpy_are_taken_and_a_recipe_built_by_hand_is_checked():
    recipe = arsrl.load_recipe("diab2008")
    assert recipe.changed({"roles.c": np.logspace(0, 1, 2)[1]}).roles.c == 10
    with pytest.raises(OptionError, match="unknown decoder"):
        arsrl.train(TRAIN, replace(recipe, decoder="jont"))
