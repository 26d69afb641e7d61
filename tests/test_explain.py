import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import arsrl
import slow_kernels as slow
from arsrl import starter
from arsrl._core import Examples, Strings
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.svm.attribution import contributions, feature_shares, fragment_shares
from arsrl.svm.kernels import Polynomial, TreeKernel
from arsrl.svm.machine import Machine

TRAIN, SENTENCE = starter.sentences("train")[::5], starter.sentences("test")[3]


@pytest.mark.parametrize("recipe", ["default", "diab2008", "moschitti2005-hierarchical"])
def test_the_shares_add_up_to_the_decision_value(recipe):
    labeler = arsrl.train(TRAIN, recipe)
    explanations = labeler.explain(SENTENCE, top=10**6)
    arguments = [
        a for p in next(labeler.label([SENTENCE])).propositions for a in p.arguments if a.spans
    ]
    assert arguments
    for explanation, argument in zip(explanations, arguments, strict=True):
        assert (explanation.role, (explanation.span,)) == (argument.role, argument.spans)
        assert explanation.decisions[-1].value == argument.score
        steps = ["boundary", *["group"] * ("hier" in recipe), "role"]
        assert [decision.step for decision in explanation.decisions] == steps
        for decision in explanation.decisions:
            for shares in (decision.parts, decision.supporting + decision.opposing):
                total = decision.intercept + sum(share.value for share in shares)
                assert total == pytest.approx(decision.value, abs=1e-5)
            assert {example.label for example in decision.supporting} <= {decision.label}
            assert decision.label not in {example.label for example in decision.opposing}


def test_a_fragments_share_is_its_weight_in_the_explicit_feature_space():
    support = ["(S (A a)(B (C c)(A a)))", "(S (A b)(B (C c)(A a)))", "(B (C d)(A a))"]
    query, weights = "(S (A a)(B (C c)(A a)))", [0.7, -1.5, 0.4]
    part = TreeKernel(0, weight=0.5)
    machine = Machine([part], Examples.from_brackets(support), np.array([weights]).T, np.zeros(1))

    def norm(text):
        return float(slow.tree_kernel(*[slow.parse(text)] * 2)) ** 0.5

    expected = Counter()
    for fragment, count in slow.fragments(slow.parse(query)).items():
        if (size := len(slow.inner_nodes(fragment))) <= 3:
            for text, weight in zip(support, weights, strict=True):
                matches = count * slow.fragments(slow.parse(text))[fragment]
                expected[slow.brackets(fragment)] += (
                    0.5 * weight * matches * 0.4**size / norm(text) / norm(query)
                )
    shares = fragment_shares(machine, Examples.from_brackets([query]), part, 0)
    assert shares == pytest.approx(dict(expected), abs=1e-6)


def test_feature_shares_are_shapley_values():
    part = Polynomial(0, degree=2, normalize=False)
    support = Examples.from_templates(["a", "b"], [[Strings("xxz")], [Strings("yzz")]])
    machine = Machine([part], support, np.array([[1.0], [-2.0], [5.0]]), np.zeros(1))
    query = Examples.from_templates(["a", "b"], [[Strings("x")], [Strings("y")]])
    shares = feature_shares(machine, query, part, contributions(machine, query, 0)[0])
    # The first vector adds 9 - 1 through both features, the second -2 * (4 - 1) through one.
    assert shares == pytest.approx({"a=x": 4 - 6, "b=y": 4})


def test_a_constituent_with_no_role_is_explained_too():
    labeler, at = arsrl.train(TRAIN, "diab2008"), SENTENCE.propositions[0].predicate
    last = (len(SENTENCE.tokens) - 1, len(SENTENCE.tokens))
    (explanation,) = labeler.explain(SENTENCE, predicate=at, span=last)
    assert explanation.role is None
    assert [decision.value < 0 for decision in explanation.decisions] == [True]
    with pytest.raises(OptionError, match="no constituent spans"):
        labeler.explain(SENTENCE, span=(0, 99))
    with pytest.raises(OptionError, match="not a predicate"):
        labeler.explain(SENTENCE, predicate=last[0])


def examples_of(labeler, **options):
    explanations = labeler.explain(SENTENCE, top=20, **options)
    return [e for x in explanations for d in x.decisions for e in d.supporting + d.opposing]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A saved model's file, and its training corpus as it was read."""
    folder = tmp_path_factory.mktemp("trained")
    arsrl.write(TRAIN, folder / "news.jsonl")
    corpus = list(arsrl.read(folder / "news.jsonl"))
    arsrl.train(corpus).save(folder / "news.arsrl")
    return folder / "news.arsrl", corpus


def test_training_examples_are_named_and_have_words_only_from_the_corpus(trained):
    labeler, corpus = arsrl.load(trained[0]), trained[1]
    by_source = {f"news.jsonl:{sentence.source.line}": sentence for sentence in corpus}
    named, worded = examples_of(labeler), examples_of(labeler, training_corpus=corpus[::-1])
    assert named == [example._replace(words=None) for example in worded] != []
    for example in worded:
        words = by_source[example.source].text_of((example.span,)).split()
        assert example.words == " ".join(words[:12] + ["…"] * (len(words) > 12))
    unsplit = [arsrl.Sentence((), text=sentence.text) for sentence in corpus]
    assert examples_of(labeler, training_corpus=unsplit) == worded


@pytest.mark.parametrize("has_text", [True, False])
def test_a_changed_sentence_shows_no_words(trained, has_text):
    corpus = trained[1] if has_text else [replace(s, text=None) for s in trained[1]]
    labeler = arsrl.train(corpus, "diab2008")
    before = examples_of(labeler, training_corpus=corpus)
    assert all(example.words for example in before)

    def edited(s):
        if not str(s.source).endswith(before[0].source):
            return s
        return replace(s, tokens=s.tokens[::-1], text=s.text and f"ثم {s.text}")

    with pytest.warns(ArsrlWarning, match=f"{before[0].source}, are not in the corpus given"):
        after = examples_of(labeler, training_corpus=map(edited, corpus))
    assert after == [e._replace(words=None) if e.source == before[0].source else e for e in before]


def test_a_model_of_format_1_keeps_its_words_even_when_saved_again(tmp_path):
    old = arsrl.load(Path(__file__).parent / "cases/models/1-every-feature.arsrl")
    old.save(tmp_path / "again")
    examples = examples_of(old)
    assert {(bool(example.words), example.span) for example in examples} == {(True, None)}
    assert examples_of(arsrl.load(tmp_path / "again")) == examples


def test_the_command_takes_the_training_corpus(cli, trained):
    options = [trained[0].with_suffix(".jsonl"), "--model", trained[0]]
    first = arsrl.load(trained[0]).explain(trained[1][0], training_corpus=trained[1])[0]
    example = first.decisions[0].supporting[0]
    place = "({}, tokens {}:{})".format(example.source, *example.span)
    assert f"{place}\n" in cli("explain", *options).stdout
    printed = cli("explain", *options, "--training-corpus", options[0]).stdout
    assert f"{place}: {example.words}\n" in printed


def test_the_command_prints_reasons_and_json(cli):
    options = ["--model", "starter", "--text", "افتتح الوزير [red]\x1b مدرسة."]
    printed = cli("explain", *options).stdout
    assert "ARG0 for {ifotataH at token 0" in printed
    assert "\x1b" not in printed
    decision = json.loads(cli("explain", *options, "--json").stdout.splitlines()[0])["decisions"][
        -1
    ]
    total = decision["intercept"] + sum(part["value"] for part in decision["parts"])
    assert total == pytest.approx(decision["value"], abs=1e-5)
