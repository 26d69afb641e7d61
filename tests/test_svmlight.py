import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import slow_kernels as slow
from arsrl._core import Examples
from arsrl.cli import svm
from arsrl.errors import ArsrlError, ArsrlWarning, InputError, ModelError, OptionError
from arsrl.svm import flags, svmlight

CASES = Path(__file__).parent / "cases" / "svm"
BALANCED = CASES / "balanced"


def runs(name):
    cases = [
        pytest.param(path.parent, run, id=f"{path.parent.name} {run['flags']}")
        for path in sorted(CASES.glob(f"*/{name}.json"))
        for run in json.loads(path.read_text())
    ]
    assert cases
    return pytest.mark.parametrize(("folder", "run"), cases)


def learn(examples, model, line):
    summary = svmlight.learn(str(examples), str(model), flags.parse(line.split(), flags.LEARN)[0])
    return {name: float(value) for name, value in re.findall("(.+): (.+)", summary)}


def classify(examples, model):
    output = model.with_suffix(".out")
    svmlight.classify(str(examples), str(model), str(output))
    return np.loadtxt(output, ndmin=1)


@pytest.mark.filterwarnings("ignore:.*unused")
@runs("expected")
def test_runs_match_svm_light_tk(folder, run, tmp_path):
    summary = learn(folder / "train.dat", tmp_path / "model", run["flags"])
    assert summary["C"] == pytest.approx(run["C"], rel=1e-6)
    assert summary["Dual objective"] == pytest.approx(run["dual_objective"], rel=1e-5)
    assert summary["Threshold b"] == pytest.approx(run["b"], abs=2e-4)
    decisions = classify(folder / "test.dat", tmp_path / "model")
    np.testing.assert_allclose(decisions, run["test_decision"], atol=2e-4)


@pytest.mark.filterwarnings("ignore:.*unused")
@runs("more-kernels")
def test_the_other_kernels_and_modes_match_svm_light_tk(folder, run, tmp_path):
    learn(folder / "train.dat", tmp_path / "model", run["flags"])
    decisions = classify(folder / "test.dat", tmp_path / "model")
    np.testing.assert_allclose(decisions, run["test_decision"], atol=5e-4)


@pytest.mark.filterwarnings("ignore:.*unused")
@runs("small-models")
def test_models_and_multipliers_are_those_of_svm_light_tk(folder, run, tmp_path, monkeypatch):
    """It learned from the first few examples, and classified the first few of the test file."""
    monkeypatch.chdir(tmp_path)
    count, theirs, ours = run["examples"], tmp_path / "theirs", tmp_path / "ours"
    theirs.write_text(run["model"])
    decisions = classify(folder / "test.dat", theirs)[:count]
    np.testing.assert_allclose(decisions, run["test_decision"], atol=2e-6)

    Path("few").write_text("".join((folder / "train.dat").read_text().splitlines(True)[:count]))
    learn("few", ours, f"{run['flags']} -a multipliers")
    np.testing.assert_allclose(np.loadtxt("multipliers"), run["multipliers"], atol=1e-4)

    def contents(model):
        lines = model.read_text().splitlines()
        cells = [line.partition("#")[0].strip() for line in lines[:20]]
        header = [float(cell) if cell[0].isdigit() else cell for cell in cells]
        return header, sorted(line.split()[1:] for line in lines[21:])

    assert contents(ours) == contents(theirs)


def test_flags_that_steer_only_its_solver_change_nothing(tmp_path):
    learn(BALANCED / "train.dat", tmp_path / "a", "-t 5 -C +")
    line = "-t 5 -C + -h 5 -q 20 -n 10 -f 1 -x 0 -i 0 -o 2 -k 3 -g 0.5 -u 1"
    learn(BALANCED / "train.dat", tmp_path / "b", line)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_multipliers_overwrite_neither_the_examples_nor_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data").write_text("1 1:1\n-1 2:1\n")
    for name in ("data", "./model"):
        with pytest.raises(ArsrlError, match=Path(name).name):
            svm.run(["learn", "-a", name, "data", "model"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1 1:1\n-1 2:1\n"]


def test_a_preference_needs_two_and_a_product_both(tmp_path):
    data = CASES / "regression" / "train.dat"
    with pytest.raises(InputError, match="-W R compares two trees, but the examples have one"):
        learn(data, tmp_path / "model", "-z r -t 5 -C + -W R")
    learn(CASES / "pairs" / "train.dat", tmp_path / "model", "-t 5 -C + -V R")
    with pytest.raises(InputError, match="-V R compares two vectors"):
        classify(data, tmp_path / "model")
    (tmp_path / "data").write_text("1 1:1\n-1 2:1\n")
    with pytest.raises(InputError, match="needs both trees and vectors"):
        learn(tmp_path / "data", tmp_path / "model", "-t 5 -C *")


def test_regression_learns_the_value_zero(tmp_path):
    (tmp_path / "data").write_text("0 1:1\n2 1:2\n4 1:3\n")
    learn(tmp_path / "data", tmp_path / "model", "-z r -w 0.5 -c 100")
    assert classify(tmp_path / "data", tmp_path / "model") == pytest.approx([0.5, 2, 3.5], abs=1e-3)


def test_its_model_is_read_and_ours_has_its_layout(cli, tmp_path):
    theirs = BALANCED / "svm-light-tk-1.5.model"
    result = cli("svm", "classify", BALANCED / "test.dat", theirs, cwd=tmp_path)
    expected = json.loads((BALANCED / "expected.json").read_text())[0]["test_decision"]
    np.testing.assert_allclose(np.loadtxt(tmp_path / "svm_predictions"), expected, atol=2e-4)
    assert "Accuracy on test set: 69.00% (69 correct, 31 incorrect, 100 total)" in result.stdout

    quiet = cli("svm", "learn", "-t", 5, "-C", "+", "-v", 0, BALANCED / "train.dat", cwd=tmp_path)
    assert quiet.stdout == quiet.stderr == ""
    ours = (tmp_path / "svm_model").read_text().splitlines()
    for mine, other in zip(ours[2:21], theirs.read_text().splitlines()[2:21], strict=True):
        assert mine.partition("#")[2].strip() == other.partition("#")[2].strip()


@pytest.mark.parametrize(
    "line", ["-F 0", "-N 0 -L 0.7", "-N 1 -T 2", "-N 2 -d 2 -s 0.5 -r 3", "-S 0"]
)
def test_kernel_flags_mean_what_they_do_there(line, tmp_path):
    """Two examples have the closed-form optimum 2 / (K(a,a) + K(b,b) - 2 K(a,b))."""
    trees, vectors = ["(S (A a)(B b))", "(S (A a)(B c))"], [{1: 0.5, 3: 2}, {3: 1.5}]
    (tmp_path / "two").write_text(f"1 |BT| {trees[0]} |ET| 1:.5 3:2\n-1 |BT| {trees[1]} |ET| 3:1.5")
    values = flags.parse(line.split(), flags.LEARN)[0]

    def distance(kernel, normalize):
        aa, bb, ab = float(kernel(0, 0)), float(kernel(1, 1)), float(kernel(0, 1))
        return 2 - 2 * ab / (aa * bb) ** 0.5 if normalize else aa + bb - 2 * ab

    parsed = list(map(slow.parse, trees))
    terms = (values["-d"], values["-s"], values["-r"]) if values["-S"] else (1, 1, 0)
    expected = values["-T"] * distance(
        lambda i, j: slow.tree_kernel(parsed[i], parsed[j], values["-L"], values["-F"]),
        values["-N"] & 1,
    ) + distance(lambda i, j: slow.polynomial(vectors[i], vectors[j], *terms), values["-N"] & 2)
    summary = learn(tmp_path / "two", tmp_path / "model", f"-t 5 -C + -c 1000 -e 1e-6 {line}")
    assert summary["Dual objective"] == pytest.approx(2 / expected, rel=1e-5)
    np.testing.assert_allclose(classify(tmp_path / "two", tmp_path / "model"), [1, -1], atol=1e-4)


@pytest.mark.parametrize(
    ("rest", "parts"),
    [
        ("|ET|", 1),
        ("|ET| |EV|", 2),
        ("|ET| 1:1", 2),
        ("|ET| |BV| 1:1 |EV| ignored", 3),
        ("|BT| |BT| (B b) |ET| 1:1 |BV| 2:1 |BV| 1:3 |EV|", 5),
    ],
)
def test_empty_and_absent_parts_set_the_default_c(rest, parts, tmp_path):
    (tmp_path / "two").write_text(f"+1 |BT| (A a) {rest}\n-1 |BT| (A b) {rest}\n")
    assert learn(tmp_path / "two", tmp_path / "m", "-t 5 -C +")["C"] == pytest.approx(1 / parts)


@pytest.mark.parametrize("end", [" \r\n\r\n", "\r"])
def test_a_file_as_people_save_it_gives_the_same_model(end, tmp_path):
    text = (BALANCED / "train.dat").read_text()
    saved = f"\ufeff# a comment\n{text}".replace(" ", "\t").replace("\n", end)
    (tmp_path / "saved").write_bytes(saved.encode())
    learn(BALANCED / "train.dat", tmp_path / "a", "-t 5 -C +")
    learn(tmp_path / "saved", tmp_path / "b", "-t 5 -C +")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_examples_of_many_shapes_survive_being_read_in_pieces():
    lines = ["1 |BT| (A (a)) |BT|  |ET| \n"] * 20_000
    lines += ["1 |BT|  |BT| (B (b)(c)) |ET| 2:1 |BV| 3:0.5 |EV| \n"] * 9_000
    labels, examples = Examples.from_svmlight(
        "".join(lines).replace("|BT|  |ET|", "|ET|").encode(), "f"
    )
    assert examples.to_svmlight(["1"] * len(labels)).decode() == "".join(lines)
    with pytest.raises(InputError, match="f:29001: a line must start with a number"):
        Examples.from_svmlight("".join([*lines, "x\n", "y\n"]).encode(), "f")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 1:1", "transduction"),
        ("1 2:1 2:1", "out of order"),
        ("1 0:1", "start at 1"),
        ("1 qid:3 1:1", "qid: and cost: are not supported"),
        ("1 1:nan", "not a feature"),
        ("1 |BT| (A b) 1:1", "do not end with"),
        ("1 |BT| (A (b) |ET|", "still open"),
    ],
)
def test_a_bad_line_is_named_and_the_old_model_stays(line, cause, tmp_path):
    (tmp_path / "data").write_text(f"-1 1:1\n\n{line}\n")
    (tmp_path / "model").write_text("old")
    with pytest.raises(InputError, match=f"data:3: .*{cause}"):
        learn(tmp_path / "data", tmp_path / "model", "")
    assert (tmp_path / "model").read_text() == "old"


@pytest.mark.parametrize(
    "line",
    ["-t 2", "-F 6", "-F -1", "-S 2", "-U 1", "-z p", "-b 0", "-x 1", "-i 1", "-p", "-c", "-d"],
)
def test_what_is_not_supported_is_refused_by_name(line):
    with pytest.raises(OptionError, match=re.escape(line)):
        flags.parse([*line.split(), "data"], flags.LEARN)


@pytest.mark.parametrize(
    ("line", "unused"), [("", "trees"), ("-t 5", "vectors"), ("-t 5 -C V", "trees")]
)
def test_unused_trees_and_vectors_are_reported(line, unused, tmp_path):
    with pytest.warns(ArsrlWarning, match=f"the {unused} are unused"):
        learn(BALANCED / "train.dat", tmp_path / "model", line)
    with pytest.warns(ArsrlWarning, match=f"the {unused} are unused"):
        classify(BALANCED / "test.dat", tmp_path / "model")


def test_one_class_gives_a_model_that_always_says_it(tmp_path):
    (tmp_path / "data").write_text("-1 1:1\n-1 2:1\n")
    with pytest.warns(ArsrlWarning, match="one class"):
        learn(tmp_path / "data", tmp_path / "model", "")
    assert classify(tmp_path / "data", tmp_path / "model").tolist() == [-1, -1]


@pytest.mark.parametrize("keep", [0, 20, 300, 700, 20_000, -12])
def test_a_cut_model_is_refused(keep, tmp_path):
    (tmp_path / "model").write_bytes((BALANCED / "svm-light-tk-1.5.model").read_bytes()[:keep])
    with pytest.raises((ModelError, InputError), match="model"):
        classify(BALANCED / "test.dat", tmp_path / "model")


@pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")
@given(
    st.integers(0, 1400),
    st.integers(0, 3),
    st.binary(max_size=2) | st.sampled_from([b"-", b"9e99", b"\n"]),
)
def test_a_damaged_model_gives_values_or_a_clear_error(tmp_path_factory, at, length, insert):
    lines = (BALANCED / "svm-light-tk-1.5.model").read_bytes().splitlines(keepends=True)
    text = b"".join(lines[:24]).replace(b"284 #", b"4 #")
    model = tmp_path_factory.getbasetemp() / "damaged"
    model.write_bytes(text[:at] + insert + text[at + length :])
    try:
        values = classify(BALANCED / "test.dat", model)
    except ArsrlError:
        return
    assert np.isfinite(values).sum() == 100


def test_a_corpus_becomes_examples_whose_features_agree_between_files(cli, tmp_path):
    for task, extra in (("boundary", []), ("roles", ["--role", "ARG0"])):
        for part in ("train", "test"):
            options = [
                "--recipe",
                "diab2008",
                "--task",
                task,
                "--max-candidates",
                5000,
                "--output",
                tmp_path / part,
            ]
            cli("examples", f"starter-{part}", *options, *extra)
        lines = (tmp_path / "test").read_text("utf-8").splitlines()
        assert re.fullmatch(
            r"[+-]1 (\|BT\| \(.*\) ){2}\|ET\|( \d+:1){12} \|EV\| (# \S+)?", lines[0]
        )
        with pytest.warns(ArsrlWarning, match="trees are unused"):
            learn(tmp_path / "train", tmp_path / "model", "-t 5 -C V")
            decisions = classify(tmp_path / "test", tmp_path / "model")
        positive = np.array([line[0] == "+" for line in lines])
        assert (
            2 * np.sum(positive & (decisions > 0)) / (positive.sum() + np.sum(decisions > 0)) > 0.75
        )
