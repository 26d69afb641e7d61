"""The slips that people make when they edit a corpus: in a role's name, or in half of a span."""

import json

import pytest

import arsrl
from arsrl.corpus.role_names import meant
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, example, read_text


@pytest.mark.parametrize(
    ("role", "right"),
    [
        *[(role, "ARG0") for role in ("AGR0", "ARGO", "ARG-0", "ARG 0", "agr0", "ARG٠", "ARRG0")],
        *[(role, "ARGM-TMP") for role in ("ARGM-TPM", "ARGM_TMP", "ARG-TMP", "ARGM-TEMP")],
        *[("ARGl", "ARG1"), ("AGR2", "ARG2"), ("R-AGR1", "R-ARG1"), ("AM-LCO", "AM-LOC")],
    ],
)
def test_a_slip_is_traced_to_its_role(role, right):
    assert meant(role) == right


def test_other_corporas_roles_are_no_slips():
    roles = "A0 AA arg1 R-A1 AM-PNC ARG1-DSP ARG0-STR ARGM ARGM-BNF ARG6 A Agent Goal ARGM-TOPIC"
    assert [role for role in roles.split() if meant(role)] == []


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"brackets", "conllu"}))
def test_check_lists_a_misspelt_role_and_training_refuses_it(tmp_path, format):
    path = example(tmp_path, format, EXAMPLES[format].replace("ARG0", "AGR0"))
    message = r"(sample.txt|demo.parse):\d+: the role `AGR0` looks misspelt.\nDid you mean ARG0"
    [fault] = arsrl.read(path).items()
    with pytest.raises(InputError, match=message):
        raise fault
    with pytest.raises(InputError, match=message):
        arsrl.train(arsrl.read(path))


def test_other_work_goes_on_with_a_warning_unless_it_skips(tmp_path, cli):
    text = EXAMPLES["jsonl"].replace("ARG0", "ARGM-TPM") + EXAMPLES["jsonl"]
    with pytest.warns(ArsrlWarning, match="txt:1: the role `ARGM-TPM`"):
        assert len(read_text(tmp_path, text)) == 2
    with pytest.warns(ArsrlWarning, match="skipped 1 sentence"):
        assert len(read_text(tmp_path, text, skip_bad=True)) == 1
    assert "Did you mean ARGM-TMP?" in cli("check", tmp_path / "sample.txt", status=1).stdout


@pytest.mark.parametrize(
    ("line", "argument"),
    [
        ({"tokens": ["نام", "ولد", "ه"], "predicate": 0}, {"spans": [[1, 3]]}),
        ({"text": "نام ولده", "predicate": [0, 3]}, {"span": [4, 8]}),
    ],
)
def test_an_arguments_text_must_be_what_its_span_holds(tmp_path, line, argument):
    def read(text):
        arguments = [{"role": "ARG0", "text": text} | argument]
        found = {"predicate": line["predicate"], "arguments": arguments}
        return read_text(tmp_path, json.dumps(line | {"propositions": [found]}))

    assert read("ولده") == read(None)
    with pytest.raises(InputError, match='txt:1: the "text" of ARG0 is `ولد`, but its span has'):
        read("ولد")
