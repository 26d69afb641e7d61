"""What a model file gives away of its training corpus. docs/labeling.md states these figures."""

import json
import re

import numpy as np
import pytest

import arsrl
from arsrl import Argument, Constituent, Proposition, Sentence, Token, starter
from arsrl.features.parse import Parse
from arsrl.labeling import model_file

TRAIN = starter.sentences("train")
# One flat phrase of thirty words, as a list of names or a parser's failure gives.
FLAT = Sentence(
    (Token("met", "VBD"), *(Token(f"name{at}", "NNP") for at in range(30))),
    Constituent("TOP", 0, 31, (0, Constituent("NP", 1, 31, tuple(range(1, 31))))),
    (Proposition(0, "meet", arguments=(Argument("ARG1", ((1, 31),)),)),),
    language="en",
)


def words_of(text):
    return re.findall(r"[^\s=,:()\"\[\]]+", text)


def bags(labeler):
    """Yield every word, tag and label that each support vector holds."""
    system = labeler.system
    for classifier in filter(
        None, [system.boundary, system.roles.top, system.finder, system.senses]
    ):
        support = classifier.machine.support
        for row in range(len(support)):
            features = b" ".join(support.features(0, row)).decode()
            yield set(words_of(f"{support.tree(0, row)} {features}"))


def longest_run(labeler, corpus):
    """The most running words of the corpus that one support vector holds, in whatever order."""
    endings = {}
    for words in (Parse(sentence).words for sentence in corpus):
        for at, word in enumerate(words):
            endings.setdefault(word, []).append(words[at:])
    longest = 0
    for bag in bags(labeler):
        for words in (w for first in bag for w in endings.get(first, ()) if bag.issuperset(w[:2])):
            ends = (n for n, word in enumerate(words) if word not in bag or word in words[:n])
            longest = max(longest, next(ends, len(words)))
    return longest


@pytest.fixture(scope="module")
def labeler():
    return arsrl.train(TRAIN)


def test_a_default_support_vector_holds_few_running_words(labeler):
    assert 3 <= longest_run(labeler, TRAIN) <= 5


@pytest.mark.parametrize(("recipe", "run"), [("default", 2), ("diab2008", 31)])
def test_only_a_tree_with_words_holds_a_long_phrase(recipe, run):
    corpus = [*TRAIN[:20], FLAT]
    assert longest_run(arsrl.train(corpus, recipe), [FLAT]) == run


def test_no_part_of_the_file_lists_four_words_in_their_order(labeler):
    with model_file.unpacked(labeler.to_bytes(), "model") as (description, arrays):
        texts = [json.dumps(description, ensure_ascii=False)]
    for name, array in arrays.items():
        if array.dtype == np.uint8:
            bounds = arrays.get(f"{name[:-1]}_bounds", [])
            texts += [" ".join(piece.tobytes().decode() for piece in np.split(array, bounds))]

    def runs(words):
        return set(zip(*(words[skip:] for skip in range(4)), strict=False))

    spellings = [w for s in TRAIN for w in (Parse(s).words, [t.word for t in s.tokens])]
    spellings += [sentence.text.split() for sentence in TRAIN]
    assert not runs(words_of(" ".join(texts))) & set().union(*map(runs, spellings))
