"""Time training and decisions under `poly3` over dense vectors, on synthetic data.

python benchmarks/dense.py [EXAMPLES [WIDTH]]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from arsrl._core import Examples
from arsrl.features.kernel import KERNELS
from arsrl.features.vectors import quantized
from arsrl.svm.machine import Machine

CLASSES, FACTORS, BATCH, BATCHES = 14, 32, 300, 10


@contextmanager
def timed(name: str, times: int = 1) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name}: {wall / times:.3f} s, {cpu / times:.3f} s of CPU time")


def problem(size: int, width: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Overlapping classes of falling frequency, in a few directions, as roles are in an encoder."""
    rng, frequencies = np.random.default_rng(0), 0.65 ** np.arange(CLASSES)
    labels = rng.choice(CLASSES, size, p=frequencies / frequencies.sum())
    factors = 0.6 * rng.normal(size=(CLASSES, FACTORS))[labels] + rng.normal(size=(size, FACTORS))
    rows = factors.astype(np.float32) @ rng.standard_normal((FACTORS, width), np.float32)
    rows += 2 * rng.standard_normal((size, width), np.float32)
    return rows, labels


def main(size: int = 100_000, width: int = 640) -> None:
    rows, labels = problem(size, width)
    examples, parts = Examples.from_dense(quantized(rows)), [KERNELS["dense"]["poly3"]]
    with timed(f"training on {size:,} vectors of {width}"):
        machine, _ = Machine.fit(
            examples, parts, labels.tolist(), range(CLASSES), c=4, tolerance=0.05
        )
    batch = examples.select(range(BATCH))
    with timed(f"{BATCH} decisions by {len(machine.support):,} support vectors", BATCHES):
        for _ in range(BATCHES):
            machine.decision_function(batch)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
