"""The CoNLL-2005 scorer's `.props` files: predicates' lemmas and role columns, with no words."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arsrl.corpus.columns import Block, format_rows, paragraphs, predicate_columns, sentences
from arsrl.corpus.source import Items, Source
from arsrl.sentence import Sentence, Token

_MASKED = (Token(None),)


def read(source: Source) -> Items:
    def build(block: Block) -> Sentence:
        lemmas, *roles = block.columns(1, "props")
        predicates = {row: lemma for row, lemma in enumerate(lemmas) if lemma != "-"}
        return Sentence(
            _MASKED * len(lemmas),
            propositions=block.propositions(predicates, ("-",) * len(lemmas), roles),
            source=block.place(),
        )

    return sentences(paragraphs(source), build)


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    for sentence in corpus:
        lemmas, _, roles = predicate_columns(sentence, lost)
        yield format_rows([lemmas, *roles])
