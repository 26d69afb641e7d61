"""The label that a feature's value usually had in training, as a feature itself.

A machine learns little about a value that it has seen twice, but it can learn how far to trust any
value that was seen twice with one label. A training example recalls only what other documents say,
as a new sentence will.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from arsrl._core import Strings
from arsrl.features.feature_set import Recall, values_of
from arsrl.features.frame import Frame
from arsrl.sentence import Sentence

Memory = dict[str, dict[str, str]]
"""For each `usual:` feature, what is recalled of each value."""

_FOLDS = 20
_UNSEEN = "-"


def folds(sentences: Sequence[Sentence], count: int) -> list[int]:
    """Deal the documents into `count` folds. With too few, runs of sentences stand in for them."""
    units: list[object] = [sentence.document for sentence in sentences]
    run = 1
    if len(set(units)) < 2 * count:
        # By place, so that a sentence stays with its copies that have a parser's trees.
        units = [sentence.source or sentence.text or id(sentence) for sentence in sentences]
        run = max(1, len(set(units)) // (8 * count))
    fold = {unit: index // run % count for index, unit in enumerate(dict.fromkeys(units))}
    return [fold[unit] for unit in units]


def _usual(counts: Mapping[str, int]) -> str:
    """Return the commonest label, with its smoothed share in quarters: `ARG0/3`."""
    label = max(counts, key=lambda label: (counts[label], label))
    most = counts[label]
    return f"{label}/{4 * most // (sum(counts.values()) + 1)}" if most else _UNSEEN


def remember(
    features: Sequence[str], frames: Sequence[Frame], labels: Sequence[str]
) -> tuple[Memory, Recall]:
    """Return the memory, and what these frames' own candidates recall, to be asked in order."""
    dealt = folds([frame.parse.sentence for frame in frames], _FOLDS)
    fold = [k for frame, k in zip(frames, dealt, strict=True) for _ in frame.candidates]
    memory, held_out = {}, {}
    for name, values in values_of(features, frames).items():
        keys = values.tolist()
        totals: dict[str, dict[str, int]] = defaultdict(dict)
        own = Counter(zip(keys, fold, labels, strict=True))
        for (key, _, label), count in own.items():
            if key is not None:
                totals[key][label] = totals[key].get(label, 0) + count
        memory[name] = {key: _usual(counts) for key, counts in totals.items()}
        recalled: dict[tuple[str | None, int], str] = {
            (key, k): _usual({label: n - own[key, k, label] for label, n in totals[key].items()})
            for key, k, _ in own
            if key is not None
        }
        held_out[name] = map(recalled.get, zip(keys, fold, strict=True))
    return memory, lambda name, values: Strings(islice(held_out[name], len(values)))


def recalling(memory: Memory) -> Recall:
    return lambda name, values: values.map(lambda key: memory[name].get(key, _UNSEEN))
