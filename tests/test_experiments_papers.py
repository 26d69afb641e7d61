import json
from dataclasses import replace

import pytest

import arsrl
from arsrl import starter
from arsrl.errors import ArsrlWarning, InputError, OptionError
from arsrl.evaluation import Difference, Score
from arsrl.experiments import moschitti2005, papers
from arsrl.experiments.classifiers import Split
from arsrl.experiments.tables import Finding, Table
from arsrl.experiments.trials import Trial, run_trials
from arsrl.jobs.runs import Runs
from arsrl.jobs.workers import Workers
from arsrl.sentence import Argument, Constituent, Morphology, Proposition, Sentence, Token

TRAIN, DEV = starter.sentences("train")[::8], starter.sentences("test")[::4]


@pytest.fixture(scope="module")
def done(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    arsrl.write(TRAIN, folder / "train.jsonl")
    arsrl.write(DEV, folder / "dev.jsonl")
    result = cli("experiment", "train.jsonl", "dev.jsonl", "-o", "out", "--jobs", 2, cwd=folder)
    return folder / "out", result


def rows(folder, paper, table):
    found = json.loads((folder / f"{paper}.json").read_text("utf-8"))["tables"][table]["rows"]
    return {next(iter(row.values())): row for row in found}


def scored(recipe, **options):
    return arsrl.evaluate(DEV, arsrl.train(TRAIN, recipe, **options).label(DEV))


def test_command_writes_tables_and_plots_and_prints_the_findings(done):
    folder, result = done
    assert "Conjunctions help" in result.stdout
    assert "As accurate as flat" in result.stdout
    assert "warning" not in result.stderr
    for paper, plot in [
        ("diab2008", "figure5"),
        ("diab2008", "figure6"),
        ("moschitti2005", "hierarchy"),
    ]:
        assert (folder / f"{paper}-{plot}.png").read_bytes().startswith(b"\x89PNG")
        assert f"]({paper}-{plot}.png)" in (folder / f"{paper}.md").read_text("utf-8")
    assert len(rows(folder, "diab2008", "figure5")) == 11


@pytest.mark.parametrize("kernel", ["poly3", "east", "ast+east+poly3"])
def test_table_3_is_what_train_and_evaluate_give(done, kernel):
    expected = scored("diab2008", kernel=kernel).overall.to_dict()
    row = rows(done[0], "diab2008", "table3")[kernel]
    assert (row["Precision"], row["Recall"]) == (expected["precision"], expected["recall"])


def test_table_4_is_what_train_and_evaluate_give(done):
    expected = {role: round(score.f1, 2) for role, score in scored("diab2008").roles.items()}
    assert {r: row["F1"] for r, row in rows(done[0], "diab2008", "table4").items()} == expected


@pytest.mark.parametrize(
    ("system", "recipe", "kernel"),
    [
        ("flat", "moschitti2005", None),
        ("hierarchy, poly3", "moschitti2005-hierarchical", "poly3"),
        ("hierarchy, SCF and PAF", "moschitti2005-hierarchical", None),
    ],
)
def test_2005_systems_are_what_train_and_evaluate_give(done, system, recipe, kernel):
    expected = scored(recipe, kernel=kernel)
    row = rows(done[0], "moschitti2005", "systems")[system]
    assert row["F1"] == round(expected.overall.f1, 2)
    phase = rows(done[0], "moschitti2005", "phases")["2. Overlaps resolved"]
    assert phase["F1"] == pytest.approx(expected.unlabeled.f1, abs=1)  # Pieces count one by one.


def test_findings_subtract_the_kernels_that_they_name(done):
    figure = rows(done[0], "diab2008", "figure6")
    found = rows(done[0], "diab2008", "findings")["Conjunctions help"]["Role accuracy"]
    gain = figure["poly3"]["Role accuracy"] - figure["poly1"]["Role accuracy"]
    assert found["value"] == pytest.approx(gain, abs=0.02)
    assert found["low"] <= found["value"] <= found["high"]


def test_shared_classifiers_are_trained_once(tmp_path):
    split = Split(TRAIN, DEV)
    trials = run_trials(moschitti2005.recipes(), split, Runs(split, "", tmp_path, Workers(1)))
    groups = len(trials["hierarchy, poly3"].levels) - 1
    # One for boundaries, the flat one, the top of both hierarchies, and two for each group.
    assert len(list(tmp_path.iterdir())) == 3 + 2 * groups


def test_a_second_run_trains_nothing_and_gives_the_same_bytes(done, monkeypatch):
    folder, _ = done
    before = (folder / "moschitti2005.json").read_bytes()
    monkeypatch.setattr("arsrl.labeling.classifier.Classifier.train", None)
    papers.run_experiments(TRAIN, DEV, folder, paper="Moschitti2005", jobs=1)
    assert (folder / "moschitti2005.json").read_bytes() == before


def test_phases_on_a_sentence_worked_by_hand():
    tokens = tuple(Token(word, "NOUN") for word in ["كتب", "الولد", "رسالة", "طويلة", "أمس"])
    tree = Constituent("TOP", 0, 5, (0, 1, Constituent("NP", 2, 4, (2, 3)), 4))
    arguments = {"ARG0": (1, 2), "ARG1": (2, 4), "ARGM-TMP": (4, 5), "ARGM-MNR": (3, 5)}
    wrote = Proposition(0, arguments=tuple(Argument(r, (s,)) for r, s in arguments.items()))
    dev = Split([], [Sentence(tokens, tree, (wrote,))]).dev
    boy, letter, long, yesterday = 2, 3, 5, 6
    assert dev[0].frame.candidates == [boy, letter, yesterday]
    levels = {
        "groups": {"gold": ["AX", "AM", "AM"], "votes": [["AX"], [], ["AM"]], "found": ["AX"] * 2},
        "AX": {"gold": ["ARG0", "ARG1", "ARG1"], "found": ["ARG0", "ARG0"]},
        "AM": {"gold": ["ARGM-TMP"] * 3, "found": ["ARGM-TMP"] * 2},
    }
    trial = Trial(dev, {"accepted": [[boy, letter, long]], "kept": [[boy, letter]]}, levels)
    assert trial.boundaries(resolved=False).overall == Score(correct=2, excess=1, missed=2)
    assert trial.boundaries(resolved=True).overall == Score(2, 0, 2)
    assert trial.groups().overall == trial.classification().overall == Score(2, 1, 1)
    assert trial.group_machine("AX") == Score(1, 0, 1)
    assert trial.inside("AX").overall == Score(2, 0, 0)
    assert trial.complete().overall == Score(1, 1, 3)


@pytest.mark.parametrize(
    ("low", "high", "bar", "expected"),
    [(0.1, 2, 0, "holds"), (0, 2, 0, "undecided"), (-2, -0.1, 0, "fails"), (-0.9, 0, -1, "holds")],
)
def test_verdicts(low, high, bar, expected):
    assert Finding(Difference(0, low, high), bar).verdict == expected


def test_role_names_stay_text_in_a_table():
    table = Table("", "", [{"Role": "<b>|*x*\x1b", "Gold": 1200, "F1": 2 / 3}])
    assert str(table).splitlines()[2] == r"| \<b>\|\*x\*\\x1b | 1,200 | 0.67 |"


def test_without_matplotlib_the_tables_are_still_written(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "find_spec", lambda name: None)
    with pytest.warns(ArsrlWarning, match="pip install matplotlib"):
        papers.run_experiments(TRAIN[:9], DEV[:3], tmp_path, paper="moschitti2005", jobs=1)
    assert "![" not in (tmp_path / "moschitti2005.md").read_text("utf-8")


def test_doubtful_corpora_are_warned_of(tmp_path):
    bare = [
        replace(s, tokens=tuple(replace(t, morphology=Morphology()) for t in s.tokens))
        for s in TRAIN[:3]
    ]
    with pytest.warns(ArsrlWarning) as caught:
        papers.run_experiments(bare, bare, tmp_path, paper="diab2008", max_candidates=30, jobs=1)
    said = [str(warning.message) for warning in caught]
    for cause in ("Give --morphology", "corpora are the same", "first 30 boundary candidates"):
        assert sum(cause in message for message in said) == 1


def test_useless_input_is_refused_before_training(tmp_path):
    with pytest.raises(InputError, match="development corpus has no argument"):
        papers.run_experiments(TRAIN, [], tmp_path)
    with pytest.raises(InputError, match="the input is English"):
        papers.run_experiments(TRAIN, [replace(s, language="en") for s in DEV], tmp_path)
    with pytest.raises(OptionError, match="Did you mean 'diab2008'"):
        papers.run_experiments(TRAIN, DEV, tmp_path, paper="2008")
    assert not list(tmp_path.iterdir())
