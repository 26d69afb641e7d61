"""CoNLL-2012 column files, with or without words, and propbank-release's shorter layout."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from arsrl import arabic
from arsrl.corpus import cells
from arsrl.corpus.columns import (
    Block,
    Column,
    RoleColumns,
    as_cell,
    format_rows,
    predicate_columns,
    sentences,
)
from arsrl.corpus.pointer_lines import PointerLines, document_key, mismatch
from arsrl.corpus.source import UNDECODED, Fault, Items, Malformed, Source, quoted
from arsrl.corpus.tokens import MASKED_LEMMA, MASKED_WORD, NO_TAG, LanguageGuess, make_token
from arsrl.sentence import MAX_TOKENS, Language, Sentence, Token

_NUMBERS = tuple(map(str, range(MAX_TOKENS + 2)))
# The places of the columns that both layouts open with, and how many those are.
_DOCUMENT, _PART, _NUMBER, _WORD, _TAG, _PARSE, _LEMMA, _ROLESET, _SHARED = range(9)
# The columns that are only passed on: their place, and the cell that says nothing.
OTHER_COLUMNS = {
    "word_senses": (_SHARED, "-"),
    "speakers": (_SHARED + 1, "-"),
    "entities": (_SHARED + 2, "*"),
    "coreference": (-1, "-"),
}
_FIRST_ROLE = _SHARED + 3


def layout_of(row: list[str]) -> str | None:
    """Tell which of the two layouts a row with bracket cells is in, if either."""
    if len(row) <= _PARSE or not (row[_PART].isdigit() and row[_NUMBER].isdigit()):
        return None
    is_release = len(row) == _SHARED or (len(row) > _SHARED and cells.CELL.fullmatch(row[_SHARED]))
    return "propbank-release" if is_release else "conll2012"


def _blocks(source: Source) -> Iterator[Block]:
    """Split rows into sentences by their token numbers, so that blank lines matter little."""
    block, after_blank = Block(source), False
    for number, line in source.all_lines():
        row = line.split()
        if not row or row[0][0] == "#":
            after_blank = True
            continue
        index = row[_NUMBER] if len(row) > _NUMBER else None
        if block.rows and (index == "0" or (after_blank and index != _NUMBERS[len(block.rows)])):
            yield block
            block = Block(source)
        block.add(number, line, row)
        after_blank = False
    if block.rows:
        yield block


def _marks_predicates(source: Source) -> bool:
    rows = (line.split(None, _SHARED) for _, line in source.all_lines())
    return any(len(row) > _ROLESET and row[_ROLESET] != "-" and row[0][0] != "#" for row in rows)


@lru_cache(maxsize=1 << 16)
def _arabic_token(cell: str, tag: str) -> Token:
    """Read a bare word, or `word#lemma#unvocalized#vocalized`, in which the word may hold `#`."""
    parts = cell.split("#")
    extra = len(parts) - 4
    # A word's own `#` recurs in its three spellings, and perhaps in its lemma.
    size = 1 + next((extra // times for times in (3, 4) if extra % times == 0), -1)
    pieces = (parts[:size], parts[size : -2 * size], parts[-2 * size : -size], parts[-size:])
    word, lemma, bare, vocalized = map("#".join, pieces)
    if size < 1 or not word:
        return make_token(cell, tag, "ar")
    token = make_token(word, tag, "ar")
    features = arabic.analyze(token.word, token.tag, lemma=lemma, vocalized=vocalized)
    if bare:
        features = features._replace(unvocalized=arabic.analyze(bare, token.tag).unvocalized)
    return Token(token.word, token.tag, features)


class _Reader:
    def __init__(self, source: Source, lemmas: Source | None, is_release: bool) -> None:
        self.source = source
        self.is_release = is_release
        self.is_marked = _marks_predicates(source)
        self.language = LanguageGuess(source)
        self.role_columns = RoleColumns(source)
        self.lemma_file = lemmas if self.is_marked else None
        self.pointers: PointerLines | None = None
        self.faults: list[Fault] = []
        self.document, self.documents, self.index = "", 0, -1

    def items(self) -> Items:
        is_whole = True
        for item in sentences(_blocks(self.source), self.build):
            yield from self.faults
            self.faults.clear()
            is_whole = is_whole and isinstance(item, Sentence)
            yield item
        if self.pointers and is_whole:
            yield from self.pointers.left_over()

    def build(self, block: Block) -> Sentence:
        names = (row[_DOCUMENT] for row in block.rows)
        document = next((name for name in names if UNDECODED not in name), self.document)
        if document != self.document:
            self.document, self.documents, self.index = document, self.documents + 1, -1
        self.index += 1
        if self.is_release:
            columns = block.columns(_SHARED, "propbank-release's layout")
            roles, others, part = columns[_SHARED:], [], "0"
        else:
            columns = block.columns(_SHARED + len(OTHER_COLUMNS), "CoNLL-2012")
            roles, part = columns[_FIRST_ROLE:-1], columns[_PART][0]
            others = [
                (name, columns[place])
                for name, (place, blank) in OTHER_COLUMNS.items()
                if len(block.rows) not in (columns[place].count(blank), columns[place].count("-"))
            ]
        numbers, words, tags, parse, lemmas, rolesets = columns[_NUMBER:_SHARED]
        _check_numbers(numbers, part)
        language = self.language.of(words, tags)
        if language == "ar":
            tokens = tuple(map(_arabic_token, words, tags))
        else:
            tokens = tuple(map(make_token, words, tags, repeat(language)))
        rows = [row for row, roleset in enumerate(rolesets) if roleset != "-"]
        if other_lemmas := _other_lemmas(lemmas, rows, tokens):
            others.append(("lemmas", other_lemmas))
        try:
            tree = cells.read_tree(parse)
        except Malformed as problem:
            block.problems.append(problem)
            tree = None
        found = self.lemmas_of(rows, lemmas, language)
        if self.is_release:  # Its seventh column names the frame file; the roleset has the lemma.
            found = {row: rolesets[row].rpartition(".")[0] or lemmas[row] for row in rows}
            if any(lemmas[row] != found[row] for row in rows):
                others.append(("frames", lemmas))
        return Sentence(
            tokens,
            tree,
            block.propositions(found, rolesets, self.role_columns.filled(roles, rows, len(tokens))),
            "given" if self.is_marked else "unmarked",
            language,
            None if document == "-" else document,
            source=block.place(),
            part=int(part),
            columns=tuple(others),
        )

    def lemmas_of(self, rows: list[int], lemmas: Column, language: Language) -> dict[int, str]:
        """Return each predicate's lemma, from the pointer file where the column masks it."""
        found = {row: lemmas[row] for row in rows}
        # Only the Arabic pointer files count tokens as the columns do, without empty elements.
        is_needed = self.pointers or MASKED_LEMMA in lemmas
        if self.lemma_file is None or language != "ar" or not is_needed:
            return found
        if self.pointers is None:
            self.pointers = PointerLines([self.lemma_file])
            self.faults += self.pointers.faults
        key = document_key(self.document)
        if key not in self.pointers.documents and self.documents == 1:
            key = self.pointers.sole_document() or key
        for line in self.pointers.take(key, self.index):
            if line.terminal in found:
                found[line.terminal] = line.names(language)[0] or MASKED_LEMMA
            else:
                cause = f"token {line.terminal} is not a predicate in {self.source.name}"
                self.faults.append(mismatch(line, cause))
        return found


def _check_numbers(numbers: Column, part: str) -> None:
    if not re.fullmatch("[0-9]{1,9}", part):
        raise Malformed(
            f"the part {quoted(part)} is not a number.\nCheck the order of the columns."
        )
    if numbers != _NUMBERS[: len(numbers)]:
        row = next(row for row, number in enumerate(numbers) if number != _NUMBERS[row])
        raise Malformed(
            f"this should be token {row}, but is numbered {quoted(numbers[row])}.\n"
            "Check for a lost or repeated row. Tokens count from 0.",
            row,
        )


def _other_lemmas(lemmas: Column, predicates: list[int], tokens: tuple[Token, ...]) -> Column:
    """Return the lemma column, if it says more than the predicates and the word cells do."""
    if lemmas[0] == MASKED_LEMMA or lemmas.count("-") + len(predicates) == len(lemmas):
        return ()
    rest = [
        "-" if lemma == "-" or arabic.citation_form(lemma) in (None, t.morphology.lemma) else lemma
        for lemma, t in zip(lemmas, tokens, strict=True)
    ]
    for row in predicates:
        rest[row] = "-"
    return tuple(rest) if rest.count("-") < len(rest) else ()


def read(source: Source, lemmas: Source | None = None) -> Items:
    """Read CoNLL-2012 columns. `lemmas` is the pointer file that lies beside a skeleton."""
    return _Reader(source, lemmas, is_release=False).items()


def read_release(source: Source) -> Items:
    return _Reader(source, None, is_release=True).items()


def word_cell(token: Token, language: Language) -> str:
    """Write a word, with its lemma and spellings if it is Arabic and they add something."""
    word, features = token.word or MASKED_WORD, token.morphology
    plain = make_token(token.word, token.tag, language).morphology
    is_plain = (features.vocalized, features.unvocalized) == (plain.vocalized, plain.unvocalized)
    if language != "ar" or (is_plain and features.lemma is None):
        return as_cell(word)
    parts = (word, features.lemma or "DEFAULT", features.unvocalized, features.vocalized)
    cell = as_cell("#".join(part or "" for part in parts))
    is_readable = _arabic_token(cell, token.tag or NO_TAG).word == token.word
    return cell if is_readable else as_cell(word)


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    current = None
    for sentence in corpus:
        document = re.sub("^#", "_", as_cell(sentence.document or "-"))
        if current != (document, sentence.part):
            if current:
                yield "#end document\n"
            yield f"#begin document ({document}); part {sentence.part:03}\n"
            current = (document, sentence.part)
        tokens, given = sentence.tokens, dict(sentence.columns)
        length = len(tokens)
        lemmas, rolesets, roles = predicate_columns(sentence, lost)
        rest = given.get("lemmas") or [as_cell(t.morphology.lemma or "-") for t in tokens]
        lemmas = [own if own != "-" else other for own, other in zip(lemmas, rest, strict=True)]
        *others, coreference = (
            given.get(name, (blank,) * length) for name, (_, blank) in OTHER_COLUMNS.items()
        )
        yield format_rows(
            [
                [f"{document} {sentence.part} {index}" for index in range(length)],
                [word_cell(token, sentence.language) for token in tokens],
                [as_cell(token.tag or NO_TAG) for token in tokens],
                cells.tree_cells(sentence),
                *(lemmas, rolesets, *others, *roles, coreference),
            ]
        )
    if current:
        yield "#end document\n"
