"""Measure whether other people's tokens and tags give roles as good as raw text does.

    python benchmarks/analyses.py DATA [MODEL] [SENTENCES]

DATA holds `ud-arabic-pud`, whose subjects and objects were labelled by people. One lands if its
last character is in a numbered argument of its verb; a verb that the model misses loses them all.
A model that has learnt from PUD's text is favoured in every row.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import conllu
from parsing import PUD

import arsrl
from arsrl import Sentence

RELATIONS = {"subjects": ("nsubj", "nsubj:pass"), "objects": ("obj",)}
_CORE = re.compile(r"(?:[CR]-)?ARG\d")


def pairs(rows: conllu.TokenList, relations: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index of each verb with that of its dependent."""
    for index, row in enumerate(rows):
        if row["deprel"] in relations and rows[row["head"] - 1]["upos"] == "VERB":
            yield row["head"] - 1, index


def ends(sentence: Sentence) -> list[int]:
    """Say where each token ends, in characters other than spaces, however the text is split."""
    return list(accumulate(len("".join(token.word.split())) for token in sentence.tokens))


def lands(found: Sentence, verb_end: int, dependent_end: int) -> bool:
    edges = [0, *ends(found)]
    return any(
        edges[start] < dependent_end <= edges[end]
        for proposition in found.propositions
        if edges[proposition.predicate] < verb_end <= edges[proposition.predicate + 1]
        for argument in proposition.arguments
        if _CORE.match(argument.role)
        for start, end in argument.spans
    )


def main(data: Path, model: str, count: int | None) -> None:
    labeler = arsrl.load(model)
    gold = list(arsrl.read(data / PUD))[:count]
    trees = conllu.parse((data / PUD).read_text("utf-8"))[:count]
    inputs: dict[str, Iterable[Sentence]] = {
        "raw text": labeler.label_text([s.text for s in gold], one_per_line=True),
        "given tokens": labeler.label_tokens([t.word for t in s.tokens] for s in gold),
        "gold CoNLL-U": labeler.label(gold),
    }
    for name, labelled in inputs.items():
        sentences = list(zip(trees, map(ends, gold), labelled, strict=True))
        shares = []
        for kind, relations in RELATIONS.items():
            hits = [
                lands(found, places[verb], places[dependent])
                for rows, places, found in sentences
                for verb, dependent in pairs(rows, relations)
            ]
            shares.append(f"{100 * sum(hits) / len(hits):.1f}% of {len(hits):,} {kind}")
        print(f"{name:14}{', '.join(shares)}", flush=True)


if __name__ == "__main__":
    folder, *rest = sys.argv[1:]
    main(Path(folder), rest[0] if rest else "starter", int(rest[1]) if rest[1:] else None)
