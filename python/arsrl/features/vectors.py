"""The dense vectors that kernels such as `poly3(NAME)` compare."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from arsrl._core import Examples
from arsrl.errors import InputError
from arsrl.features.frame import Frame


def _encoder(frames: Sequence[Frame]) -> NDArray[np.float32]:
    """The encoder's vectors of the predicate, the candidate's first two tokens, and its mean."""
    rows = []
    for frame in frames:
        tokens = frame.parse.vectors
        assert tokens is not None, "a recipe that names these vectors has an encoder"
        for start, end in frame.spans:
            second, total = tokens[min(start + 1, end - 1)], tokens[start:end].sum(axis=0)
            rows.append((tokens[frame.predicate], tokens[start], second, total))
    parts = np.array(rows, np.float32)
    parts /= np.linalg.norm(parts, axis=2, keepdims=True).clip(min=np.finfo(np.float32).tiny)
    return parts.reshape(len(rows), -1)


def _network(frames: Sequence[Frame]) -> NDArray[np.float32]:
    """The network's own state for the candidate's span."""
    return np.array([p.state for frame in frames for p in frame.proposals], np.float32)


VECTORS: dict[str, Callable[[Sequence[Frame]], NDArray[np.float32]]] = {
    "encoder": _encoder,
    "network": _network,
}
"""Each provider gives a row for each candidate of each frame. Only a row's direction counts.

It is called with at least one frame, and each has a candidate. Its name is in lower case.
"""

LENGTH = 127
"""Of every row, so that no value passes a signed byte. Rounding moves a cosine by about 0.003."""


def quantized(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scale each row to `LENGTH`, unless it is all zeros, and round it to whole numbers.

    Dot products are then exact on any processor, and a model file holds a byte for each value.

    >>> quantized(np.array([[0.3, -0.4], [0, 0]], np.float32)).tolist()
    [[76.0, -102.0], [0.0, 0.0]]
    """
    lengths = np.sqrt(np.square(rows, dtype=np.float64).sum(axis=1, keepdims=True))
    whole: NDArray[np.float64] = np.rint(rows * (LENGTH / np.where(lengths, lengths, 1)))
    return whole.astype(np.float32)


def vectors(frames: Sequence[Frame], name: str) -> Callable[[], Examples]:
    """Return the core's call that makes a column of the candidates' vectors."""
    if not frames:
        return partial(Examples.from_dense, np.zeros((0, 0), np.float32))
    rows, count = VECTORS[name](frames), sum(len(frame.candidates) for frame in frames)
    if rows.ndim != 2 or len(rows) != count or not rows.size:
        raise InputError(f"the {name} vectors have shape {rows.shape}, for {count} candidates.")
    if not np.isfinite(rows).all():
        raise InputError(f"the {name} vectors hold NaN or infinity.")
    return partial(Examples.from_dense, quantized(rows))
