"""The network's arithmetic and its encoder, apart from any labeler."""

import json
import shutil
from itertools import combinations

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from arsrl.errors import ModelError, OptionError
from arsrl.network import encoder as encoder_module
from arsrl.network import torch_layers
from arsrl.network.encoder import Encoder
from arsrl.network.forward import ACTIVE, NOUN, Predicate, Rereading, read_sentences, shapes
from arsrl.network.inputs import Vocabulary, Words, features
from arsrl.network.layout import Runs
from arsrl.network.numpy_layers import NumpyLayers
from arsrl.network.settings import NetworkSettings
from arsrl.network.spans import Proposal, compatible, crosses
from tiny_networks import WINDOW, save_encoder

SETTINGS = NetworkSettings(embedding_width=4, sentence_width=6, predicate_width=8)
SHAPES = shapes(SETTINGS, features=20, roles=3, encoder_width=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def both_layers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch_layers, "precision", lambda device: torch.float32)
        torch.manual_seed(0)
        weights = torch_layers.TorchLayers(SHAPES).weights()
        return NumpyLayers(weights), torch_layers.TorchLayers(SHAPES, weights)


def spaced(text):
    return Words(text.split(), [False] * len(text.split()))


def end_scores(layers, rows, lengths, predicates):
    runs = Runs(lengths)
    states, kinds = read_sentences(layers, SETTINGS, rows, None, runs)
    rereading = Rereading(layers, SETTINGS, states, runs, predicates)
    own = rereading.runs
    scores, _, spans = rereading.ends(np.flatnonzero(own.step != rereading.predicates[own.run]))
    return layers.numpy(kinds), layers.numpy(scores)[spans.is_real]


@settings(max_examples=20)
@given(st.lists(st.integers(2, 9), min_size=1, max_size=4))
def test_numpy_and_torch_agree_and_a_batch_is_its_sentences_alone(both_layers, lengths):
    rows = np.random.default_rng(0).integers(0, 20, (sum(lengths), 3))
    predicates = [Predicate(at, n // 2, (ACTIVE, NOUN)[at % 2]) for at, n in enumerate(lengths)]
    alone = [
        end_scores(both_layers[1], own, [len(own)], [predicate._replace(sentence=0)])
        for own, predicate in zip(np.split(rows, np.cumsum(lengths)[:-1]), predicates, strict=True)
    ]
    for layers in both_layers:
        together = end_scores(layers, rows, lengths, predicates)
        for found, expected in zip(together, zip(*alone, strict=True), strict=True):
            np.testing.assert_allclose(found, np.concatenate(expected), atol=1e-5)


def test_the_two_directions_are_those_of_torchs_own_bilstm(both_layers):
    ours, theirs = both_layers[0], torch.nn.LSTM(6, 3, bidirectional=True)
    halves = both_layers[1].modules["sentence0"]
    backward = {f"{name}_reverse": weight for name, weight in halves[1].state_dict().items()}
    theirs.load_state_dict(halves[0].state_dict() | backward)
    values = torch.randn(7, 6)
    expected = theirs(values)[0].detach()
    np.testing.assert_allclose(
        ours.bilstm("sentence0", values.numpy(), Runs([7])), expected, atol=1e-6
    )


def test_the_shapes_that_loading_checks_are_torchs(both_layers):
    assert SHAPES.of_weights() == {name: w.shape for name, w in both_layers[1].weights().items()}


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 8), st.integers(1, 5), st.floats(0, 1)))
)
def test_kept_spans_fit_in_a_tree_and_only_a_likelier_one_displaces_another(drawn):
    proposals = [Proposal(p, (at, at + n), chance, None, None) for p, at, n, chance in drawn]

    def clash(a, b):
        overlap = set(range(*a.span)) & set(range(*b.span))
        return crosses(a.span, b.span) or (overlap and a.predicate == b.predicate)

    kept = compatible(proposals)
    assert not any(clash(a, b) for a, b in combinations(kept, 2))
    for lost in set(proposals) - set(kept):
        assert any(clash(lost, other) and other.probability >= lost.probability for other in kept)


def test_the_features_that_saved_networks_read_stay_the_same():
    assert " ".join(features("الإسلامية", True, False)) == (
        "aاسالميه bسالم c d2ا eاس fاسا g2ه0 hيه iميه j2اساCميه kل l10"
    )
    assert (
        " ".join(features("إن", False, True)) == "aان bان cإن d0ا eان fان g0ن1 hان iان j0ان k l01ان"
    )
    assert features("١٢،٥", False, False) == features("34,6", False, False)


def test_a_feature_seen_once_gets_its_slots_unknown_row():
    vocabulary = Vocabulary.count([spaced("كتب كتب درس")], 100)
    known, rare = vocabulary.rows([spaced("كتب درس")])
    assert (known[0] > 11, rare[0]) == (True, 0)


def test_a_tokens_vector_is_the_mean_of_its_subwords_last_layers(folder, monkeypatch):
    monkeypatch.setattr(encoder_module, "precision", lambda device: torch.float32)
    words = Words(["و", "قال", "لي"], [False, True, False])
    found, _ = Encoder(str(folder), 9).vectors([words, spaced("نص أطول منه بكثير")])
    inputs = transformers.AutoTokenizer.from_pretrained(folder)("وقال لي", return_tensors="pt")
    model = transformers.AutoModel.from_pretrained(folder)
    layers = model(**inputs, output_hidden_states=True).hidden_states[1:]
    mean = sum(torch.nn.functional.layer_norm(layer[0], [16]) for layer in layers).detach() / 2
    expected = [mean[1], mean[2:5].mean(0), mean[5:7].mean(0)]
    np.testing.assert_allclose(found, torch.stack(expected), atol=1e-5)


@pytest.mark.parametrize("count", [WINDOW - 2, WINDOW - 1, WINDOW + 7, 5 * WINDOW])
def test_every_token_of_a_sentence_past_the_window_gets_its_own_vector(folder, count):
    encoder = Encoder(str(folder), 9)
    for at in (0, count // 2, count - 1):
        changed = " ".join("ت" if place == at else "ب" for place in range(count))
        before, after = encoder.vectors([spaced("ب " * count), spaced(changed)])
        assert before.shape == (count, 16)
        assert np.abs(before - after).sum(axis=1).argmax() == at


def test_text_that_the_tokenizer_drops_or_reserves_is_only_text(folder):
    dropped, reserved = Encoder(str(folder), 9).vectors([Words([" "], [False]), spaced("[SEP] ب")])
    assert dropped.tolist() == [[0] * 16]
    assert reserved.shape == (2, 16) and reserved.any(axis=1).all()


def test_weights_that_could_run_code_are_not_loaded(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    with pytest.raises(ModelError, match="no weights in the safetensors format"):
        Encoder(str(copy), 9)


def test_an_encoders_own_code_is_not_run(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (copy / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="could not be loaded"):
        Encoder(str(copy), 9)
    assert not (tmp_path / "ran").exists()


def test_a_missing_folder_and_an_unknown_device_are_named(folder, tmp_path):
    with pytest.raises(ModelError, match="gone is not a folder"):
        Encoder(str(tmp_path / "gone"), 9)
    with pytest.raises(OptionError, match="cannot use the device 'abacus'"):
        Encoder(str(folder), 9, device="abacus")
