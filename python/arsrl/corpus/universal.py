"""CoNLL-U and CoNLL-U Plus: tokens, tags, morphology and roles. The rest is only passed on."""

import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, repeat
from typing import Any
from unicodedata import normalize

from conllu.exceptions import ParseException
from conllu.parser import (
    DEFAULT_FIELDS,
    parse_comment_line,
    parse_dict_value,
    parse_id_value,
    parse_nullable_value,
)

from arsrl import arabic
from arsrl.arabic.universal_tags import PENN_TAGS, arabic_tag
from arsrl.corpus import camel_parser, universal_roles
from arsrl.corpus.columns import Block, Column, sentences
from arsrl.corpus.source import UNDECODED, Fault, Items, Malformed, Source, quoted
from arsrl.corpus.tokens import MASKED_WORD, LanguageGuess
from arsrl.corpus.universal_roles import EMPTY
from arsrl.errors import ArsrlWarning
from arsrl.sentence import (
    MAX_TOKENS,
    Language,
    Morphology,
    Place,
    Proposition,
    Sentence,
    Span,
    Token,
)

STANDARD = tuple(name.upper() for name in DEFAULT_FIELDS)
FEATURES = {
    "Definite": {"Def": "DEF", "Ind": "INDEF", "Cons": "DEF", "Red": "DEF", "Com": "DEF"},
    "Number": {"Sing": "S", "Dual": "D", "Plur": "P"},
    "Gender": {"Masc": "MASC", "Fem": "FEM"},
    "Case": {"Nom": "NOM", "Acc": "ACC", "Gen": "GEN", "Acc,Gen": "ACCGEN"},
    "Mood": {"Ind": "I", "Sub": "S", "Jus": "J", "Jus,Sub": "SJ"},
    "Person": {"1": "1", "2": "2", "3": "3"},
}
_TOKEN_FIELDS = ("FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "MISC")

_Written = list[tuple[str, list[str]]]
"""Each word of the text, with the forms of the tokens that it stands for."""

_pairs = lru_cache(maxsize=4096)(parse_dict_value)


@lru_cache(maxsize=4096)
def _id(cell: str) -> int | tuple[int, str, int] | None:
    try:
        return parse_id_value(cell)
    except (ParseException, ValueError):
        return None


@lru_cache(maxsize=1 << 16)
def _token(
    form: str, lemma: str, universal: str, own: str, listed: str, misc: str, language: Language
) -> Token:
    word = None if form == MASKED_WORD else form
    features: dict[str, Any] = _pairs(listed) or {}
    more = _pairs(misc) or {}
    stated = Morphology(*(values.get(features.get(name, "")) for name, values in FEATURES.items()))
    given_lemma, gloss = parse_nullable_value(lemma), more.get("Gloss")
    if language != "ar":
        tag = PENN_TAGS.get(universal, "VB" if universal in ("VERB", "AUX") else None)
        found = Morphology(lemma=given_lemma, gloss=gloss, unvocalized=word)
        return Token(word, parse_nullable_value(own) or tag, stated.filled_from(found))
    if camel_parser.is_its_token(universal, features):
        tag, stated = camel_parser.tagged(universal, features)
    else:
        tag = arabic_tag(universal, own, features)
    gloss = gloss and gloss.replace(",", "/")
    found = arabic.analyze(word, tag, lemma=given_lemma, gloss=gloss, vocalized=more.get("Vform"))
    return Token(word, tag, stated.filled_from(found))


def _end(text: str, start: int, word: str) -> int | None:
    """Return where `word` ends if it stands at `start`. Either may have its letters decomposed."""
    if text.startswith(word, start):
        return start + len(word)
    composed, decomposed = normalize("NFC", word), normalize("NFD", word)
    ends = range(start + len(composed), start + len(decomposed) + 1)
    return next((end for end in ends if normalize("NFD", text[start:end]) == decomposed), None)


def _offsets(text: str, written: _Written) -> list[Span] | None:
    offsets: list[Span] = []
    start = 0
    for word, forms in written:
        while text[start : start + 1].isspace():
            start += 1
        if (end := _end(text, start, word)) is None:
            return None
        if len(forms) == 1:
            offsets.append((start, end))
        else:
            offsets += _pieces(text, start, end, forms)
        start = end
    return offsets


def _pieces(text: str, start: int, end: int, forms: list[str]) -> list[Span]:
    """Tokens that do not spell their word, as when a letter is elided, each get the whole word."""
    edges = [start]
    for form in forms:
        if edge := _end(text, edges[-1], form):
            edges.append(edge)
    is_spelled = len(edges) > len(forms) and edges[-1] == end
    return list(pairwise(edges)) if is_spelled else [(start, end)] * len(forms)


def _words(ids: Column, forms: Column) -> tuple[list[int], _Written]:
    """Return the rows that are tokens, which ranges and empty nodes are not, and their words."""
    rows: list[int] = []
    written: _Written = []
    covered = 0
    for row, (cell, form) in enumerate(zip(ids, forms, strict=True)):
        expected = len(rows) + 1
        id = _id(cell)
        first, sign, last = id if isinstance(id, tuple) else (id, None, 0)
        if id == expected and form:
            if expected > covered:
                written.append((form, []))
            written[-1][1].append(form)
            rows.append(row)
        elif sign == "-" and first == expected:
            written.append((form, []))
            covered = last
        elif sign != ".":
            message = f"this should be word {expected}, but has the ID {quoted(cell)} or no form."
            raise Malformed(f"{message}\nCheck for a lost row.", row)
    if not rows:
        raise Malformed("this sentence has no words.\nAdd them, or remove it.")
    return rows, written


def cells_of(line: str, starts_with_id: bool) -> list[str]:
    """Split a row. A comment has no cells, but in the first column a form may start with `#`."""
    if line.startswith("#") and (starts_with_id or "\t" not in line):
        return []
    stripped = line.strip()
    return stripped.split("\t" if "\t" in stripped else None)


def declared_columns(comment: str) -> tuple[str, ...]:
    """Return the names in a `# global.columns` line. Any other comment has none."""
    value = dict(parse_comment_line(comment)).get("global.columns")
    return tuple((value or "").upper().split())


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.language = LanguageGuess(source)
        self.fields = STANDARD
        self.id_column = 0
        self.document: str | None = None
        self.text: str | None = None
        self.id: str | None = None
        self.lines: list[str] = []
        self.has_roles = False
        self.is_camel_parser = False
        self.first_unplaced: Place | None = None

    def items(self) -> Items:
        yield from sentences(self.blocks(), self.build)
        if self.first_unplaced:
            message = "the words do not spell `# text`. Sentences like this one have no offsets."
            warnings.warn(f"{self.first_unplaced}: {message}", ArsrlWarning, stacklevel=2)

    def blocks(self) -> Iterator[Block]:
        """A sentence ends at a blank line or a comment, or where the next one's first word is."""
        block, previous = Block(self.source), ""
        for number, line in self.source.all_lines():
            row = cells_of(line, self.id_column == 0)
            id = row[self.id_column] if 0 <= self.id_column < len(row) else ""
            may_start = not row or id == "1" or id.startswith("1-")
            if may_start and block.rows and not previous.startswith(("1-", "0.")):
                yield block
                block, self.text, self.id, self.lines = Block(self.source), None, None, []
            block.add(number, line, row)
            previous = id or previous
            if row and len(block.rows) <= MAX_TOKENS:
                self.lines.append("\t".join(row))
            elif not row and line.strip():
                self.note(number, line.replace(UNDECODED, "\N{REPLACEMENT CHARACTER}"))
        if block.rows:
            yield block

    def note(self, number: int, comment: str) -> None:
        if declared := declared_columns(comment):
            self.declare(number, declared)
            return
        self.lines.append(comment.removesuffix("\n"))
        for key, value in parse_comment_line(comment):
            if key == "text":
                self.text = value
            elif key == "treeTokens":
                self.is_camel_parser = True
            elif key in ("newdoc", "newdoc id"):
                self.document = value
            elif key == "sent_id":
                self.id = value

    def declare(self, number: int, fields: tuple[str, ...]) -> None:
        if "FORM" not in fields:
            message = "there is no FORM column.\nMerge this file with its treebank's words."
            raise Fault.at(self.source.at(number), message, "file")
        if fields == self.fields:
            return
        self.fields, self.has_roles = fields, False
        self.id_column = fields.index("ID") if "ID" in fields else -1
        if "UP:PRED" in fields:  # While it is empty, a labeler is to find the predicates.
            lines = self.source.opening().split("\n")[number:]
            rows = (cells_of(line, self.id_column == 0) for line in lines)
            column = fields.index("UP:PRED")
            self.has_roles = any(row[column] != EMPTY for row in rows if len(row) == len(fields))

    def build(self, block: Block) -> Sentence:
        cells, length = block.columns(len(self.fields), "CoNLL-U"), len(block.rows)
        if len(cells) > len(self.fields):
            raise Malformed(
                f"this row has {len(cells)} columns, and CoNLL-U has {len(self.fields)}.\n"
                "Name them all in a first line `# global.columns = ID FORM …`, or cut the rest off."
            )
        columns = dict.fromkeys((*_TOKEN_FIELDS, *universal_roles.COLUMNS), (EMPTY,) * length)
        columns.update(zip(self.fields, cells, strict=True))
        ids = columns.get("ID") or tuple(map(str, range(1, length + 1)))
        rows, written = _words(ids, columns["FORM"])
        if len(rows) < length:
            columns = {name: tuple([own[row] for row in rows]) for name, own in columns.items()}
        language = self.language.of(columns["FORM"], columns["XPOS"])
        tokens = list(map(_token, *(columns[name] for name in _TOKEN_FIELDS), repeat(language)))
        offsets = _offsets(self.text, written) if self.text else None
        if self.text and not offsets and self.is_camel_parser:
            offsets = camel_parser.offsets(self.text, columns["FORM"])
        if offsets:
            pairs = zip(tokens, offsets, strict=True)
            tokens = [Token(t.word, t.tag, t.morphology, span) for t, span in pairs]
        elif self.text and not block.undecoded_line:
            self.first_unplaced = self.first_unplaced or block.place()
        header = [] if self.fields == STANDARD else [f"# global.columns = {' '.join(self.fields)}"]
        propositions = tuple(_propositions(block, rows, columns))
        self.has_roles = self.has_roles or bool(propositions)
        return Sentence(
            tuple(tokens),
            propositions=propositions,
            predicates="given" if self.has_roles else "unmarked",
            language=language,
            document=self.document,
            text=self.text,
            source=block.place(),
            id=self.id,
            conllu="\n".join(header + self.lines),
        )


def _propositions(
    block: Block, rows: list[int], columns: dict[str, Column]
) -> Iterator[Proposition]:
    cells = zip(*(columns[name] for name in universal_roles.COLUMNS), strict=True)
    for at, (roleset, heads, spans) in enumerate(cells):
        if not roleset == heads == spans == EMPTY:
            try:
                yield universal_roles.read(at, roleset, heads, spans, len(rows))
            except Malformed as problem:
                block.problems.append(Malformed(str(problem), rows[at]))


def read(source: Source) -> Items:
    return _Reader(source).items()
