"""A corpus's examples as an SVM-Light-TK file."""

import warnings
from collections import Counter
from collections.abc import Iterable
from typing import BinaryIO

from arsrl.errors import ArsrlWarning, OptionError, unknown
from arsrl.labeling.classifier import YES
from arsrl.labeling.gold import annotations, boundary_instances, role_instances
from arsrl.labeling.lexicon import idle_tags
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.training import annotated_parses, warn_of_cut
from arsrl.sentence import Sentence

TASKS = ("boundary", "roles")


def write_examples(
    sentences: Iterable[Sentence], recipe: Recipe, task: str, role: str | None, file: BinaryIO
) -> None:
    """Write the examples that the recipe's boundary or role classifier would learn from.

    The tool is binary, so one role is +1 and the others -1. Each example's own role follows it as a
    comment, after `|EV|`, where the tool reads no further.
    """
    if task not in TASKS:
        raise unknown("task", task, TASKS)
    if role is not None and task != "roles":
        raise OptionError("--role chooses the positive class of --task roles.")
    extractor = (recipe.boundary_stage if task == "boundary" else recipe.roles).extractor
    if dense := extractor.kernel.columns["dense"]:
        raise OptionError(f"an example file cannot hold the {dense[0]} vectors. Give a --kernel.")
    gold = list(annotations(annotated_parses(sentences)))
    if task == "boundary":
        frames, labels, cut = boundary_instances(gold, recipe, idle_tags(gold))
        if cut:
            warn_of_cut(recipe, len(frames), len(gold))
        role = YES
    else:
        frames, labels = role_instances(gold)
        counts = Counter(labels)
        if role is None and counts:
            role = counts.most_common(1)[0][0]
            message = f"{role}, the commonest role, is the positive class. --role names another."
            warnings.warn(message, ArsrlWarning, stacklevel=2)
        elif role is not None and role not in counts:
            raise unknown("role", role, sorted(counts))
    if extractor.features.remembered or "roleset" in extractor.features.templates:
        message = "the features that need a trained model, usual: and roleset, are left out."
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    start = 0
    for make in extractor.batches(frames):
        examples = make()
        own = labels[start : start + len(examples)]
        text = examples.to_svmlight(["+1" if label == role else "-1" for label in own], hashed=True)
        if task == "roles" and extractor.kernel.columns["features"]:
            lines = zip(text.splitlines(), own, strict=True)
            text = b"".join([b"%s# %s\n" % (line, label.encode()) for line, label in lines])
        file.write(text)
        start += len(examples)
