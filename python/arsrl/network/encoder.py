"""A pretrained encoder, frozen, as the source of a vector for each token."""

import hashlib
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arsrl.errors import ArsrlNotice, MissingExtraError, ModelError, OptionError
from arsrl.network.extra import nn, precision, torch
from arsrl.network.inputs import EncoderIdentity, Words
from arsrl.network.layout import Floats, by_length

try:
    import huggingface_hub
    import transformers
except ImportError as error:
    raise MissingExtraError.naming("transformers", "encoder") from error

_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_POOLED_LAYERS = 4
_BATCH_SUBWORDS = 600
"""Few enough that a layer's output stays in the processor's cache."""
_PROBE = "وأعلنت وزارتُها، في 2020: Sony؟"


class _Window(NamedTuple):
    """Part of a sentence's subwords, between the encoder's opening and closing symbols."""

    sentence: int
    ids: list[int]
    kept: slice
    """The places whose vectors are used: those that no other window has nearer to its middle."""


class Encoder:
    """A token's vector is the mean of the last few layers, over the subwords that it touches."""

    def __init__(
        self, name: str, layers: int, *, revision: str | None = None, device: str = "cpu"
    ) -> None:
        """Load the first `layers` layers of a Hugging Face model, by its name or from a folder."""
        is_local = Path(name).is_dir()
        folder = Path(name).resolve() if is_local else _snapshot(name, revision)
        self._tokenizer, self._model = _load(folder, name, layers)
        config = self._model.config
        self.width: int = config.hidden_size
        # RoBERTa and its kin keep two positions for themselves.
        self._longest = min(self._tokenizer.model_max_length, config.max_position_embeddings - 2)
        self.identity = EncoderIdentity(
            str(folder) if is_local else name, None if is_local else folder.name, self._checksum()
        )
        self._dtype = precision(device)
        self._table = self._model.get_input_embeddings()
        # The table is most of the file. Left as it is, it is neither copied nor sent to a device.
        self._model.set_input_embeddings(nn.Embedding(1, 1))
        try:
            self._model.to(device, self._dtype)
        except (RuntimeError, AssertionError, ImportError) as error:
            raise OptionError(f"torch cannot use the device {device!r}: {error}") from None

    def _checksum(self) -> str:
        digest = hashlib.sha256(repr(self._tokenizer(_PROBE)["input_ids"]).encode())
        for name, weight in sorted(self._model.named_parameters()):
            if "pooler" not in name:  # It is never read, and is random if the file lacks it.
                digest.update(weight.detach().flatten().view(torch.uint8).numpy())
        return digest.hexdigest()

    def vectors(self, sentences: Sequence[Words]) -> list[Floats]:
        """Return each sentence's vectors, with shape (tokens, width)."""
        written = [words.written() for words in sentences]
        encodings = self._tokenizer([text for text, _ in written], verbose=False).encodings
        windows = [w for at, encoding in enumerate(encodings) for w in self._windows(at, encoding)]
        states: dict[int, Floats] = {}
        for group in by_length([len(window.ids) for window in windows], _BATCH_SUBWORDS):
            batch = self._states([windows[index].ids for index in group])
            states |= {i: own[windows[i].kept] for i, own in zip(group, batch, strict=True)}
        parts: list[list[Floats]] = [[] for _ in sentences]
        for index, window in enumerate(windows):
            parts[window.sentence].append(states[index])
        return [
            _pooled(np.concatenate(own), encoding, spans)
            for own, encoding, (_, spans) in zip(parts, encodings, written, strict=True)
        ]

    def _windows(self, sentence: int, encoding: Any) -> Iterator[_Window]:
        """Cover a sentence with windows that overlap by half."""
        own = [at for at, part in enumerate(encoding.sequence_ids) if part is not None]
        ids, first = encoding.ids, own[0] if own else 0
        opening, inner, closing = (
            ids[:first],
            ids[first : first + len(own)],
            ids[first + len(own) :],
        )
        room = self._longest - len(opening) - len(closing)
        done, margin = 0, room // 4
        while True:
            start = max(0, min(done - margin, len(inner) - room))
            end = len(inner) if start + room >= len(inner) else start + room - margin
            kept = slice(first + done - start, first + end - start)
            yield _Window(sentence, opening + inner[start : start + room] + closing, kept)
            if (done := end) == len(inner):
                return

    @torch.inference_mode()
    def _states(self, windows: Sequence[list[int]]) -> Floats:
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, windows)), batch_first=True)
        is_real = torch.arange(ids.shape[1]) < torch.tensor(list(map(len, windows)))[:, None]
        device = self._model.device
        layers = self._model(
            inputs_embeds=self._table(ids).to(device, self._dtype),
            attention_mask=is_real.to(device),
            output_hidden_states=True,
        ).hidden_states[1:][-_POOLED_LAYERS:]
        normalized = [nn.functional.layer_norm(layer.float(), [self.width]) for layer in layers]
        return torch.stack(normalized).mean(0).cpu().numpy()


def _pooled(states: Floats, encoding: Any, spans: Sequence[tuple[int, int]]) -> Floats:
    pairs = zip(encoding.offsets, encoding.sequence_ids, strict=True)
    starts, ends = np.array([span for span, part in pairs if part is not None]).reshape(-1, 2).T
    tokens = np.array(spans)
    touches = torch.from_numpy((tokens[:, :1] < ends) & (starts < tokens[:, 1:])).float()
    # In torch, since numpy's own threads would then compete with the encoder's.
    return (touches / touches.sum(1, keepdim=True).clamp(min=1) @ torch.from_numpy(states)).numpy()


def _snapshot(name: str, revision: str | None) -> Path:
    """Return the folder of a model in Hugging Face's cache. Only a missing one needs a network."""

    def fetch(**options: Any) -> Any:
        return huggingface_hub.snapshot_download(
            name, revision=revision, allow_patterns=_FILES, **options
        )

    try:
        folder = Path(fetch(local_files_only=True))
        if any(folder.glob("*.safetensors")):
            return folder
    except (OSError, ValueError):
        pass
    try:
        with _quiet():
            size = sum(file.file_size for file in fetch(dry_run=True) if file.will_download)
        message = (
            f"downloading the encoder {name} from Hugging Face, {size / 1e6:,.0f} MB, into "
            f"{huggingface_hub.constants.HF_HUB_CACHE}. After that, no network is needed."
        )
        warnings.warn(message, ArsrlNotice, stacklevel=2)
        return Path(fetch())
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise ModelError(
            f"the encoder {name} is not a folder, and could not be downloaded: {error}\n"
            "Check the name and the network, or give a folder that holds it with --encoder."
        ) from None


def _load(folder: Path, name: str, layers: int) -> tuple[Any, Any]:
    if not any(folder.glob("*.safetensors")):
        raise ModelError(
            f"the encoder {name} has no weights in the safetensors format. Other formats can run "
            "code, and are not loaded.\nIf you trust it, save it again with `save_pretrained`."
        )
    safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _quiet():
            config = transformers.AutoConfig.from_pretrained(folder, **safely)
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            model, report = transformers.AutoModel.from_pretrained(
                folder, config=config, use_safetensors=True, output_loading_info=True, **safely
            )
            # The text is only text: `<s>` in it is not the encoder's own symbol.
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, split_special_tokens=True, **safely
            )
    except Exception as error:  # Each file has its own reader, and each reader its own errors.
        raise ModelError(f"the encoder {name} could not be loaded: {error}") from None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ModelError(f"the encoder {name} lacks weights, such as {missing[0]}.")
    if config.is_encoder_decoder or not hasattr(config, "max_position_embeddings"):
        raise ModelError(f"{name} is not an encoder of BERT's kind.")
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ModelError(f"the encoder {name} lacks its tokenizer's files.")
    return tokenizer, model.eval()


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide transformers' progress bars, and its list of the layers that are left out."""
    logging: Any = transformers.utils.logging
    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()
