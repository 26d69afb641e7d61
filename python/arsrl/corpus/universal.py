"""CoNLL-U from Universal Dependencies: tokens, tags and morphology. Dependencies are not read."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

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
from arsrl.corpus.columns import Block, Column, sentences
from arsrl.corpus.source import UNDECODED, Items, Malformed, Source, quoted
from arsrl.corpus.tokens import LanguageGuess
from arsrl.sentence import Language, Morphology, Sentence, Span, Token

_FEATURES = {
    "Definite": {"Def": "DEF", "Ind": "INDEF", "Cons": "DEF", "Red": "DEF", "Com": "DEF"},
    "Number": {"Sing": "S", "Dual": "D", "Plur": "P"},
    "Gender": {"Masc": "MASC", "Fem": "FEM"},
    "Case": {"Nom": "NOM", "Acc": "ACC", "Gen": "GEN", "Acc,Gen": "ACCGEN"},
    "Mood": {"Ind": "I", "Sub": "S", "Jus": "J", "Jus,Sub": "SJ"},
    "Person": {"1": "1", "2": "2", "3": "3"},
}
_TOKEN_FIELDS = ("form", "lemma", "upos", "xpos", "feats", "misc")

_Written = list[tuple[str, list[str]]]
"""Each word of the text, with the forms of the tokens that it stands for."""


@lru_cache(maxsize=4096)
def _id(cell: str) -> int | tuple[int, str, int] | None:
    try:
        return parse_id_value(cell)
    except (ParseException, ValueError):
        return None


@lru_cache(maxsize=1 << 16)
def _token(
    word: str, lemma: str, universal: str, own: str, listed: str, misc: str, language: Language
) -> Token:
    features: dict[str, Any] = parse_dict_value(listed) or {}
    more = parse_dict_value(misc) or {}
    stated = Morphology(*(values.get(features.get(name, "")) for name, values in _FEATURES.items()))
    given_lemma, gloss = parse_nullable_value(lemma), more.get("Gloss")
    if language != "ar":
        tag = PENN_TAGS.get(universal, "VB" if universal in ("VERB", "AUX") else None)
        found = Morphology(lemma=given_lemma, gloss=gloss, unvocalized=word)
        return Token(word, parse_nullable_value(own) or tag, stated.filled_from(found))
    tag = arabic_tag(universal, own, features)
    gloss = gloss and gloss.replace(",", "/")
    found = arabic.analyze(word, tag, lemma=given_lemma, gloss=gloss, vocalized=more.get("Vform"))
    return Token(word, tag, stated.filled_from(found))


def _offsets(text: str, written: _Written) -> list[Span] | None:
    """Place each token in `text`.

    Tokens that do not spell their word, as when a letter is elided, each get the whole word.
    """
    offsets: list[Span] = []
    end = 0
    for word, parts in written:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        if "".join(parts) != word:
            offsets += [(start, end)] * len(parts)
            continue
        for part in parts:
            offsets.append((start, start + len(part)))
            start += len(part)
    return offsets


def _words(ids: Column, forms: Column) -> tuple[list[int], _Written]:
    """Return the rows that are tokens, which ranges and empty nodes are not, and their words."""
    rows: list[int] = []
    written: _Written = []
    covered = 0
    for row, (cell, form) in enumerate(zip(ids, forms, strict=True)):
        expected = len(rows) + 1
        match _id(cell):
            case int(number) if number == expected and form:
                if number > covered:
                    written.append((form, []))
                written[-1][1].append(form)
                rows.append(row)
            case (first, "-", covered) if first == expected:
                written.append((form, []))
            case (_, ".", _):
                pass
            case _:
                message = f"this should be word {expected}, but has the ID {quoted(cell)}"
                raise Malformed(f"{message} or no form.\nCheck for a lost row.", row)
    if not rows:
        raise Malformed("this sentence has no words.\nAdd them, or remove it.")
    return rows, written


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.language = LanguageGuess(source)
        self.comments: dict[str, str | None] = {}

    def blocks(self) -> Iterator[Block]:
        """A sentence ends at a blank line or a comment, or where the next one's first word is."""
        block, previous = Block(), ""
        for number, line in self.source.all_lines():
            is_comment, stripped = line.startswith("#"), line.strip()
            row = [] if is_comment else stripped.split("\t" if "\t" in stripped else None)
            id = row[0] if row else ""
            may_start = not row or id == "1" or id.startswith("1-")
            if may_start and block.rows and not previous.startswith(("1-", "0.")):
                yield block
                block, self.comments["text"] = Block(), None
            block.add(number, line, row)
            previous = id or previous
            if is_comment:
                self.comments.update(parse_comment_line(line.replace(UNDECODED, "\ufffd")))
        if block.rows:
            yield block

    def build(self, block: Block) -> Sentence:
        cells = block.columns(len(DEFAULT_FIELDS), "CoNLL-U")
        if len(cells) > len(DEFAULT_FIELDS):
            raise Malformed(
                "this row has more than CoNLL-U's ten columns.\n"
                "Cut them off: roles on dependency heads cannot be read as spans."
            )
        columns = dict(zip(DEFAULT_FIELDS, cells, strict=True))
        rows, written = _words(columns["id"], columns["form"])
        own = {name: [columns[name][row] for row in rows] for name in _TOKEN_FIELDS}
        language, text = self.language.of(own["form"], own["xpos"]), self.comments.get("text")
        tokens = list(map(_token, *own.values(), repeat(language)))
        if offsets := text and _offsets(text, written):
            pairs = zip(tokens, offsets, strict=True)
            tokens = [Token(t.word, t.tag, t.morphology, span) for t, span in pairs]
        return Sentence(
            tuple(tokens),
            predicates="unmarked",
            language=language,
            document=self.comments.get("newdoc id"),
            text=text,
            source=self.source.at(block.lines[0]),
        )


def read(source: Source) -> Items:
    reader = _Reader(source)
    return sentences(source, reader.blocks(), reader.build)
