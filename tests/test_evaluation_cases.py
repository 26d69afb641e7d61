"""The scorer against what the CoNLL-2005 script printed for the same files."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import arsrl
from arsrl.errors import InputError

CASES = Path(__file__).parent / "cases" / "scorer"
KEYS = ["sentences", "propositions", "perfect_props_percent", "overall", "verb", "roles"]
# The script's quirks: the overall counts that we give instead, or `None` where we refuse.
DEPARTURES = {
    "33-label-spelling-differs": (6, 1, 0),
    "39-missing-predicate-column": None,
    "40-missing-first-column": None,
    "41-surplus-column": None,
    "43-nested-arguments": (3, 1, 0),
    "44-two-labels-one-span": (3, 1, 0),
    "45-extra-predicted-sentence": None,
    "46-double-blank-line-in-gold": (3, 0, 3),
}


def files(name):
    return CASES / name / "gold.props", CASES / name / "pred.props"


def expected(name):
    return json.loads((CASES / name / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(case.name for case in CASES.iterdir()))
def test_scores_match_the_recorded_ones(name):
    recorded = expected(name)
    assert name not in DEPARTURES or recorded["kind"] == "quirk"
    if recorded["fails"] or DEPARTURES.get(name, ()) is None:
        with pytest.raises(InputError, match=r"\.props:\d+"):
            arsrl.evaluate(*map(arsrl.read, files(name)))
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = arsrl.evaluate(*map(arsrl.read, files(name)))
    if name in DEPARTURES:
        assert result.overall == DEPARTURES[name]
    else:
        assert result.to_dict() == {key: recorded[key] for key in KEYS}
    if recorded["kind"] != "quirk":
        assert bool(caught) == (recorded["kind"] == "predicate-mismatch")


def test_a_predicate_with_no_lemma_pairs_after_a_trip_through_props(tmp_path):
    [named] = arsrl.read(files("01-identical")[0])
    nameless = replace(named, propositions=(replace(named.propositions[0], lemma=None),))
    arsrl.write([nameless], tmp_path / "predicted.props", format="props")
    for gold in (named, nameless):
        assert arsrl.evaluate([gold], arsrl.read(tmp_path / "predicted.props")).overall.f1 == 100


def test_the_command_prints_the_table(cli):
    rows = [
        line.split() for line in cli("evaluate", *files("04-missed-argument")).stdout.split("\n")
    ]
    assert ["Overall", "2", "0", "1", "100.00", "66.67", "80.00"] in rows
    assert ["V", "1", "0", "0", "100.00", "100.00", "100.00"] in rows


def test_the_command_writes_json(cli, tmp_path):
    name, output = "54-random-seed-1", tmp_path / "scores.json"
    assert cli("evaluate", *files(name), "--json", "--output", output).stdout == ""
    assert json.loads(output.read_text("utf-8")) == {key: expected(name)[key] for key in KEYS}


def test_the_command_names_a_difference_in_spelling(cli):
    assert "ARG0 for A0" in cli("evaluate", *files("33-label-spelling-differs")).stderr


def test_the_flag_makes_invented_predicates_count(cli):
    result = cli("evaluate", *files("36-extra-predicate-before"), "--json", "--found-predicates")
    scores = json.loads(result.stdout)
    assert (scores["overall"]["excess"], scores["predicates"]["precision"]) == (2, 50)
    assert result.stderr == ""


def test_a_refusal_leaves_earlier_outputs_alone(cli, tmp_path):
    outputs = [tmp_path / "scores.txt", tmp_path / "errors.html"]
    for output in outputs:
        output.write_text("earlier")
    flags = "--output", outputs[0], "--html", outputs[1]
    result = cli("evaluate", *files("49-prediction-ends-early"), *flags, status=1)
    assert "ends early" in result.stderr
    assert [output.read_text() for output in outputs] == ["earlier", "earlier"]
