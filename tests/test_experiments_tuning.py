from dataclasses import replace

import pytest

import arsrl
from arsrl import starter
from arsrl.cli.tune import parse_grid
from arsrl.errors import InputError, OptionError
from arsrl.evaluation import Score
from arsrl.experiments import tuning
from arsrl.experiments.tuning import tune
from arsrl.labeling.memory import folds
from arsrl.sentence import Place

CORPUS = starter.sentences()[::12]


@pytest.fixture
def trainings(monkeypatch):
    """The corpus of each training."""
    corpora = []

    def train(sentences, *arguments, **options):
        corpora.append(list(sentences))
        return arsrl.train(corpora[-1], *arguments, **options)

    monkeypatch.setattr(tuning, "train", train)
    return corpora


def quick(runs, grid, corpus=CORPUS, **options):
    return tune(corpus, grid, "moschitti2005", runs=runs, folds=2, jobs=1, **options)


@pytest.mark.parametrize("find", [False, True])
def test_scores_are_those_of_the_whole_recipe_on_held_out_documents(tmp_path, trainings, find):
    (only,) = tune(CORPUS, {}, runs=tmp_path, folds=2, find_predicates=find, jobs=1)
    assert not {s.document for s in trainings[0]} & {s.document for s in trainings[1]}
    halves = [[s for s, k in zip(CORPUS, folds(CORPUS, 2), strict=True) if k == n] for n in (0, 1)]
    scores = [
        arsrl.evaluate(test, arsrl.train(rest).label(test, find_predicates=find)).overall
        for test, rest in (halves, halves[::-1])
    ]
    assert only.score == Score.total(scores)


def test_command_writes_the_best_recipe(cli, tmp_path):
    arsrl.write(CORPUS, tmp_path / "corpus.jsonl")
    poor = arsrl.load_recipe("moschitti2005").changed({"boundary.c": 1e-6})
    (tmp_path / "poor.toml").write_text(poor.to_toml(), "utf-8")
    command = "tune corpus.jsonl --recipe poor.toml --grid boundary.c=1e-5,1 --folds 2 --jobs 1"
    result = cli(*command.split(), "-o", "best.toml", cwd=tmp_path)
    assert arsrl.load_recipe(tmp_path / "best.toml") == poor.changed({"boundary.c": 1})
    assert result.stdout.splitlines()[2].startswith("| boundary.c=1 ")
    assert len(list((tmp_path / "best.toml.runs").iterdir())) == 6
    assert (
        "is an input" in cli(*command.split(), "-o", "corpus.jsonl", cwd=tmp_path, status=2).stderr
    )


def test_a_tie_leaves_the_recipe_unchanged(tmp_path):
    best, other = quick(tmp_path, {"max_candidates": [0, 10**6]})
    assert (best.changes, other.score) == ({}, best.score)


def test_a_stopped_job_resumes(tmp_path, trainings):
    def stop(step, done):
        if done >= 0.75:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(tmp_path / "stopped", {"roles.c": [3]}, progress=stop)
    assert len(trainings) == 3
    resumed = quick(tmp_path / "stopped", {"roles.c": [3]})
    assert len(trainings) == 4
    assert resumed == quick(tmp_path / "whole", {"roles.c": [3]})


def test_runs_are_reused_only_for_the_same_content_and_version(tmp_path, trainings, monkeypatch):
    quick(tmp_path, {})
    quick(tmp_path, {}, [replace(sentence, source=Place("moved.jsonl", 1)) for sentence in CORPUS])
    assert len(trainings) == 2
    next(tmp_path.iterdir()).write_text('{"result": [')
    quick(tmp_path, {})
    assert len(trainings) == 3
    quick(tmp_path, {}, [replace(CORPUS[0], propositions=()), *CORPUS[1:]])
    assert len(trainings) == 5
    monkeypatch.setattr("arsrl.jobs.runs.__version__", "99")
    quick(tmp_path, {})
    assert len(trainings) == 7


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("roles.cc=1", "Did you mean 'roles.c'"),
        ("roles.c=1,big", "c is 'big'"),
        ("roles.c", "must be a key and values"),
        ("roles.features=[lemma,path]", "quoted strings"),
        ("roles.c=" + ",".join(map(str, range(1, 1002))), "the limit is 1,000"),
        ("predicates.c=1,2", "only with --find-predicates"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_grid_is_named_before_any_training(tmp_path, trainings, line, message):
    with pytest.raises(OptionError, match=message):
        tune(CORPUS, parse_grid([line]), runs=tmp_path, jobs=1)
    assert not trainings


def test_a_grid_may_hold_lists():
    grid = parse_grid(['roles.features=["lemma"], ["lemma", "path"]'])
    assert grid == {"roles.features": [["lemma"], ["lemma", "path"]]}


def test_too_few_sentences(tmp_path):
    with pytest.raises(InputError, match="2 folds need"):
        quick(tmp_path, {}, CORPUS[:1])
