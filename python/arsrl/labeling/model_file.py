"""The model file: one header line, then JSON and arrays in the safetensors format.

    arsrl model VERSION LENGTH SHA256

The length and the checksum are those of all that follows the line. Loading runs no code.

Format 2 compresses it with zlib. Otherwise it only adds to format 1, so one reader opens both: see
`Origin` and `_Description`.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import numpy as np
import safetensors.numpy

from arsrl.aliases import Arrays
from arsrl.errors import ModelError
from arsrl.labeling.calibration import PRIOR, Calibration
from arsrl.labeling.classifier import Classifier
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.memory import Memory
from arsrl.labeling.profile import Profile
from arsrl.labeling.recipe import Recipe, Stage
from arsrl.labeling.roles import Roles
from arsrl.labeling.system import System
from arsrl.network import saving
from arsrl.network.network import Placement
from arsrl.svm.machine import Machine

if TYPE_CHECKING:
    from arsrl.labeling.outlining import Outliner
    from arsrl.text import FrontEnd

VERSION = 2
_MAGIC = b"arsrl model "
_FORMAT_1 = _MAGIC + b"1 "
_EFFORT = 3
"""Of zlib's nine. More takes several times as long, for a few percent."""
_AGAIN = "Copy it again, or train it again."
_USUAL_RATIO = 5
"""Room for so many times the compressed size spares most models a copy."""
_UNEXPLAINED = ("predicates", "senses")
"""Only `explain` reads origins, and never these classifiers'."""

_Calibration = Annotated[
    Sequence[float], msgspec.Meta(min_length=len(PRIOR), max_length=len(PRIOR))
]


class _Description(msgspec.Struct):
    """What the JSON says of a system. A key that an earlier format lacks needs a default."""

    recipe: dict[str, Any]
    classes: dict[str, Sequence[str]]
    """By classifier, as the memories are."""
    memories: dict[str, Memory]
    lexicon: PredicateLexicon
    profile: Profile
    calibration: _Calibration | None
    network: dict[str, Any] = {}
    role_calibration: Mapping[str, tuple[float, float]] = {}


def pack(description: Mapping[str, Any], arrays: Arrays) -> bytes:
    text = np.frombuffer(json.dumps(description, separators=(",", ":")).encode(), np.uint8)
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    body = zlib.compress(safetensors.numpy.save({"description": text, **contiguous}), _EFFORT)
    digest = hashlib.sha256(body).hexdigest()
    return _MAGIC + f"{VERSION} {len(body)} {digest}\n".encode() + body


@contextmanager
def unpacked(data: bytes, name: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """Check a file's bytes and give its contents. A fault met in them is named as the file's."""
    if not data or not data.startswith(_MAGIC[: len(data)]):
        raise ModelError(f"{name}: this is not an arsrl model. `arsrl train` writes one.")
    version = re.match(rb"arsrl model (\d{1,9}) ", data)
    if version and int(version[1]) > VERSION:
        raise ModelError(
            f"{name}: the model has format {int(version[1])}, from a newer release; this one reads "
            f"up to format {VERSION}. Upgrade arsrl."
        )
    header = re.match(rb"arsrl model [1-9] ([1-9]\d{0,18}) ([0-9a-f]{64})\n", data)
    body = data[header.end() :] if header else b""
    if len(body) < int(header[1]) if header else len(data) < 100:
        raise ModelError(f"{name}: the model is cut short, at {len(data):,} bytes. {_AGAIN}")
    whole = header and int(header[1]) == len(body)
    if not (header and whole and hashlib.sha256(body).hexdigest() == header[2].decode()):
        raise ModelError(f"{name}: the model was altered: its checksum does not match. {_AGAIN}")
    try:
        if not header[0].startswith(_FORMAT_1):
            body = zlib.decompress(body, bufsize=_USUAL_RATIO * len(body))
        arrays = safetensors.numpy.load(body)
        yield json.loads(arrays.pop("description").tobytes()), arrays
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        safetensors.SafetensorError,
        zlib.error,
    ) as e:
        raise ModelError(f"{name}: the model's contents are malformed: {e}. {_AGAIN}") from None


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Undo `prefixed`."""
    split = ((name.partition("/"), array) for name, array in arrays.items())
    return {rest: array for (first, _, rest), array in split if first == prefix}


def system_to_parts(system: System) -> tuple[dict[str, Any], Arrays]:
    classifiers = {
        "boundary": system.boundary if isinstance(system.boundary, Classifier) else None,
        "roles": system.roles.top,
        "predicates": system.finder,
        "senses": system.senses,
        **system.roles.groups,
    }
    classes, memories = {}, {}
    arrays: Arrays = {}
    for name, classifier in classifiers.items():
        if classifier:
            classes[name], memories[name] = classifier.classes, classifier.memory
            arrays |= prefixed(name, classifier.machine.to_arrays())
            if name not in _UNEXPLAINED:
                arrays[f"origins/{name}"] = np.frombuffer(classifier.origins, np.uint8)
    network: dict[str, Any] = {}
    if not isinstance(system.boundary, Classifier):
        network, weights = saving.to_parts(system.boundary.network)
        arrays |= prefixed("network", weights)
    description = _Description(
        system.recipe.to_dict(),
        classes,
        memories,
        system.lexicon,
        system.profile,
        system.calibration.weights if system.calibration else None,
        network,
        system.calibration.roles if system.calibration else {},
    )
    # Sorted, since the order in which words were first met follows the corpus's text.
    return msgspec.to_builtins(description, order="deterministic"), arrays


def system_from_parts(
    description: Mapping[str, Any], arrays: Arrays, stages: "FrontEnd | None", placement: Placement
) -> System:
    saved = msgspec.convert(description, _Description)
    recipe = Recipe.from_dict(saved.recipe)

    def classifier(name: str, stage: Stage) -> Classifier:
        machine = Machine.from_arrays(stage.extractor.kernel.parts, under(name, arrays))
        classes, memory = saved.classes[name], saved.memories[name]
        origins = b"" if name in _UNEXPLAINED else arrays[f"origins/{name}"].tobytes()
        if len(machine.intercepts) != (1 if len(classes) == 2 else len(classes)):
            raise ModelError(f"the {name} machines do not fit their classes")
        if name not in _UNEXPLAINED and origins.count(b"\n") != max(len(machine.support) - 1, 0):
            raise ModelError(f"the {name} support vectors do not fit their origins")
        if memory.keys() != set(stage.extractor.features.remembered):
            raise ModelError(f"the {name} memory does not fit its features")
        return Classifier(stage, classes, machine, memory, origins)

    def optional(name: str, stage: Stage | None) -> Classifier | None:
        return classifier(name, stage) if stage and name in saved.classes else None

    def boundary() -> "Classifier | Outliner":
        if recipe.network is None:
            return classifier("boundary", recipe.boundary_stage)
        from arsrl.labeling.outlining import Outliner

        weights = under("network", arrays)
        network = saving.from_parts(recipe.network, saved.network, weights, placement)
        if stages is None:
            raise ModelError("a network needs the text stages")
        return Outliner(network, stages)

    top = classifier("roles", recipe.roles)
    groups = {name: classifier(name, recipe.groups[name]) for name in top.classes if recipe.groups}
    return System(
        recipe,
        boundary(),
        Roles(top, groups),
        saved.lexicon,
        saved.profile,
        optional("predicates", recipe.predicates),
        optional("senses", recipe.senses),
        Calibration(saved.calibration, saved.role_calibration) if saved.calibration else None,
        stages.verb_of if stages and not recipe.network else None,
    )
