"""CoNLL-2005 columns. Users paste the layers together themselves, so their order varies."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from arsrl.corpus import cells
from arsrl.corpus.columns import (
    Block,
    RoleColumns,
    as_cell,
    format_rows,
    predicate_columns,
    sentences,
)
from arsrl.corpus.source import Items, Malformed, Source
from arsrl.corpus.tokens import MASKED_WORD, NO_TAG, LanguageGuess, make_token
from arsrl.sentence import Sentence

_ENTITY = re.compile(r"\((PER|LOC|ORG|MISC)\*?\)?|\(\w+\)")
_STARLESS = re.compile(r"^(\(\w+)\)$")
"""CoNLL-2012 writes an entity of one token as `(PERSON)`."""


class _Layout(NamedTuple):
    tag: int | None
    parse: int | None
    sense: int | None
    lemma: int | None
    others: tuple[int, ...]


def _layout(row: list[str]) -> _Layout:
    """Tell the columns apart by a sentence's first row.

    The word is first. The lemma is the last plain cell, with the roles after it and perhaps the
    sense before it. The tree opens more brackets than the chunks, clauses and entities do.
    """
    bracketed: list[int] = []
    plain: list[int] = []
    for index, cell in enumerate(row[1:], 1):
        is_bracketed = cells.CELL.fullmatch(cell) or _ENTITY.fullmatch(cell)
        (bracketed if is_bracketed else plain).append(index)
    tag = plain.pop(0) if plain and (len(plain) > 1 or row[plain[0]] != "-") else None
    lemma = plain.pop() if plain else None
    sense = plain.pop() if plain and plain[-1] + 1 == lemma else None
    layers = [index for index in bracketed if index < (lemma or len(row))]
    trees = [i for i in layers if row[i][0] == "(" and not _ENTITY.fullmatch(row[i])]
    parse = max(reversed(trees), key=lambda index: row[index].count("("), default=None)
    return _Layout(tag, parse, sense, lemma, tuple(i for i in sorted(layers + plain) if i != parse))


def _blocks(source: Source) -> Iterator[Block]:
    """A sentence ends at a blank line, or where its tree closes and another opens."""
    block, parse, root, depth = Block(source), None, "", 0
    for number, line in source.all_lines():
        row = line.split()
        cell = row[parse] if parse and parse < len(row) else ""
        if block.rows and (not row or (parse and not depth and cell.startswith(root))):
            yield block
            block = Block(source)
        if row:
            if not block.rows:
                parse, depth = _layout(row).parse, 0
                cell = row[parse] if parse else ""
                root = re.sub(r"(?<=.)[(*].*", "", cell)
            depth += cell.count("(") - cell.count(")")
            block.add(number, line, row)
    if block.rows:
        yield block


def _marks_predicates(source: Source) -> bool:
    for block in _blocks(source):
        lemma = _layout(block.rows[0]).lemma
        if lemma and any(row[lemma : lemma + 1] != ["-"] for row in block.rows):
            return True
    return False


def read(source: Source) -> Items:
    guess, role_columns = LanguageGuess(source), RoleColumns(source)
    is_marked = _marks_predicates(source)

    def build(block: Block) -> Sentence:
        columns = block.columns(2, "CoNLL-2005")
        layout, words = _layout(block.rows[0]), columns[0]
        blank = ("-",) * len(words)
        places = (layout.tag, layout.parse, layout.sense, layout.lemma)
        tags, parse, senses, lemmas = (columns[place] if place else blank for place in places)
        if any("(V*" in cell for place in layout.others for cell in columns[place]):
            raise Malformed(
                "a role column comes before the lemmas, or is damaged in this row.\n"
                "Put the word first, and the lemma and the role columns last."
            )
        others = [columns[i] for i in layout.others if columns[i].count("*") < len(words)]
        marked = {row: lemma for row, lemma in enumerate(lemmas) if lemma != "-"}
        roles = columns[layout.lemma + 1 :] if layout.lemma else []
        language = guess.of(words, tags)
        return Sentence(
            tuple(map(make_token, words, tags, repeat(language))),
            cells.read_tree(parse),
            block.propositions(marked, senses, role_columns.filled(roles, marked, len(words))),
            "given" if is_marked else "unmarked",
            language,
            source=block.place(),
            columns=tuple({_layer_name(column): column for column in others}.items()),
        )

    return sentences(_blocks(source), build)


def _layer_name(column: tuple[str, ...]) -> str:
    labels = set(re.findall(r"\((\w+)", " ".join(column)))
    if labels == {"S"}:
        return "clauses"
    return "chunks" if labels & {"NP", "VP", "PP", "ADJP", "ADVP", "INTJ"} else "entities"


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    """Write the order of the shared task's own script: word, tag, tree, entity, sense, lemma."""
    for sentence in corpus:
        lemmas, senses, roles = predicate_columns(sentence, lost)
        entities = dict(sentence.columns).get("entities", ("*",) * len(lemmas))
        starred = [_STARLESS.sub(r"\1*)", cell) if cell != "*" else cell for cell in entities]
        words = [as_cell(token.word or MASKED_WORD) for token in sentence.tokens]
        tags = [as_cell(token.tag or NO_TAG) for token in sentence.tokens]
        yield format_rows(
            [words, tags, cells.tree_cells(sentence), starred, senses, lemmas, *roles]
        )
