"""Writing CoNLL-U Plus: each sentence's lines, with Universal PropBank's columns added."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from arsrl.corpus import argument_heads, universal_roles, universal_rows
from arsrl.corpus.source import Malformed
from arsrl.corpus.universal_roles import COLUMNS, EMPTY
from arsrl.corpus.universal_rows import Row
from arsrl.sentence import Sentence, Span


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    """The first sentence's columns are the file's."""
    columns: tuple[str, ...] = ()
    document = None
    for number, sentence in enumerate(corpus, 1):
        if not sentence.tokens:
            lost["sentences without words"] += 1
            continue
        own = universal_rows.kept(sentence.conllu) if sentence.conllu else None
        if own is None or len(own.words) != len(sentence.tokens):
            if own:
                lost["CoNLL-U lines that no longer fit their sentence's tokens"] += 1
            own = universal_rows.made(sentence, number, sentence.document != document)
        document = sentence.document
        if not columns:
            columns = (*own.columns, *(name for name in COLUMNS if name not in own.columns))
            yield f"# global.columns = {' '.join(columns)}\n"
        lost.update(f"the {name} of later sentences" for name in own.columns if name not in columns)
        _put_roles(sentence, own.words, lost)
        lines = (
            line if isinstance(line, str) else "\t".join(line.get(n) or EMPTY for n in columns)
            for line in own.lines
        )
        yield "\n".join(lines) + "\n\n"


def _put_roles(sentence: Sentence, words: list[Row], lost: Counter[str]) -> None:
    by_token = {found.predicate: found for found in reversed(sentence.propositions)}
    if shared := len(sentence.propositions) - len(by_token):
        lost["propositions that share their predicate with another"] += shared
    head_of = _head_finder(sentence, words)
    for at, row in enumerate(words):
        cells = (EMPTY,) * len(COLUMNS)
        if found := by_token.get(at):
            roleset, heads, spans = (row.get(name, EMPTY) for name in COLUMNS)
            with suppress(Malformed):
                is_as_read = universal_roles.read(at, roleset, heads, spans, len(words)) == found
                if is_as_read and "UP:ARGHEADS" in row:
                    continue  # The file's own heads and names stay.
            cells = universal_roles.cells(found, head_of)
        row.update(zip(COLUMNS, cells, strict=True))


def _head_finder(sentence: Sentence, words: list[Row]) -> Callable[[Span], int]:
    indices = {str(number): number - 1 for number in range(len(words) + 1)}
    heads = [row.get("HEAD", EMPTY) for row in words]
    if all(head in indices for head in heads):
        return partial(argument_heads.by_dependencies, sentence, [indices[h] for h in heads])
    return partial(argument_heads.by_tree, sentence)
