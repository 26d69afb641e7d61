import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arsrl
from arsrl import starter
from arsrl.errors import ArsrlError, ModelError
from arsrl.labeler import _from_bytes
from arsrl.labeling import model_file

MODELS = Path(__file__).parent / "cases" / "models"
SENTENCES = starter.sentences("train")[::80]


@pytest.fixture(scope="module")
def data():
    return arsrl.train(SENTENCES).to_bytes()


@pytest.mark.filterwarnings("ignore:.*UNRELIABLE")
@pytest.mark.parametrize("path", sorted(MODELS.glob("*.arsrl")), ids=lambda path: path.stem)
def test_a_released_model_still_gives_its_answers(path):
    """Never regenerate these files: they stand for the models that users have saved."""
    labeler, recorded = arsrl.load(path), list(arsrl.read(path.with_suffix(".jsonl")))
    texts = [sentence.text for sentence in recorded]
    again = labeler.label_text("\n".join(texts)) if labeler.reads_text else labeler.label(recorded)

    def answers(sentences):
        found = [(p, a) for s in sentences for p in s.propositions for a in p.arguments if a.spans]
        return [(p.predicate, p.roleset, a.role, a.spans) for p, a in found], [
            a.score for _, a in found
        ]

    (roles, scores), (expected_roles, expected_scores) = answers(again), answers(recorded)
    assert roles == expected_roles != []
    assert scores == pytest.approx(expected_scores, abs=1e-3)


def test_each_format_has_a_fixture():
    versions = {int(path.read_bytes().split(b" ")[2]) for path in MODELS.glob("*.arsrl")}
    assert versions == set(range(1, model_file.VERSION + 1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:40], "cut short"),
        (lambda data: data + b"\n", "altered"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "altered"),
        (lambda data: data.replace(b"model 2", b"model 3", 1), "format 3, from a newer release"),
        (lambda data: b"", "not an arsrl model"),
        (lambda data: pickle.dumps(print), "not an arsrl model"),
    ],
)
def test_a_bad_file_is_refused_by_name(data, damage, cause, tmp_path):
    (tmp_path / "news.arsrl").write_bytes(damage(data))
    with pytest.raises(ModelError, match=rf"news\.arsrl: .*{cause}"):
        arsrl.load(tmp_path / "news.arsrl")


@given(choices=st.data())
def test_no_changed_byte_goes_unnoticed(data, choices):
    at = choices.draw(st.integers(0, 120) | st.integers(0, len(data) - 1))
    byte = data[at] ^ choices.draw(st.integers(1, 255))
    with pytest.raises(ModelError):
        _from_bytes(data[:at] + bytes([byte]) + data[at + 1 :], "model")


@pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")
@given(choices=st.data())
def test_wrong_contents_under_a_right_checksum_give_a_result_or_a_clear_error(data, choices):
    with model_file.unpacked(data, "model") as (description, arrays):
        pass
    table = choices.draw(st.sampled_from([description, arrays]))
    key = choices.draw(st.sampled_from(sorted(table)))
    while isinstance(table[key], dict) and table[key] and choices.draw(st.booleans()):
        table, key = table[key], choices.draw(st.sampled_from(sorted(table[key])))
    if choices.draw(st.booleans()):
        del table[key]
    elif table is arrays:
        table[key] = choices.draw(
            st.sampled_from([table[key][1:], table[key][::-1], table[key] + 1])
        )
    else:
        table[key] = json.loads(
            choices.draw(st.sampled_from(["null", "7", '"x"', "[]", "[1]", "{}"]))
        )
    try:
        labelled = list(_from_bytes(model_file.pack(description, arrays), "model").label(SENTENCES))
    except ArsrlError:
        return
    assert len(labelled) == len(SENTENCES)


def test_a_labeler_pickles(data):
    assert pickle.loads(pickle.dumps(_from_bytes(data, "model"))).to_bytes() == data
