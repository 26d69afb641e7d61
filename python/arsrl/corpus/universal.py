"""CoNLL-U from Universal Dependencies: tokens, tags and morphology. Dependencies are not read."""

import re
from collections.abc import Iterator
from functools import lru_cache

from arsrl import arabic
from arsrl.arabic.universal_tags import PENN_TAGS, arabic_tag
from arsrl.corpus.columns import Block, sentences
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
_TEXT = re.compile(r"#\s*text\s*=\s*(\S(?:.*\S)?)")
_DOCUMENT = re.compile(r"#\s*newdoc id\s*=\s*(\S(?:.*\S)?)")


@lru_cache(maxsize=4096)
def _pairs(cell: str) -> dict[str, str]:
    # A `|` that no key follows is the Buckwalter letter, which old releases left unescaped.
    pairs = (pair.partition("=") for pair in re.split(r"\|(?=[\w\[\]]+=)", cell))
    return {key: value for key, _, value in pairs}


@lru_cache(maxsize=1 << 16)
def _token(
    word: str, lemma: str, universal: str, own: str, listed: str, misc: str, language: Language
) -> Token:
    features, more = _pairs(listed), _pairs(misc)
    inflection = [values.get(features.get(name, "")) for name, values in _FEATURES.items()]
    given_lemma = None if lemma == "_" else lemma
    gloss = more.get("Gloss")
    if language != "ar":
        tag = PENN_TAGS.get(universal, "VB" if universal in ("VERB", "AUX") else None)
        found = Morphology._make((*inflection, given_lemma, gloss, None, word))
        return Token(word, tag if own == "_" else own, found)
    tag = arabic_tag(universal, own, features)
    gloss = gloss and gloss.replace(",", "/")
    found = arabic.analyze(word, tag, lemma=given_lemma, gloss=gloss, vocalized=more.get("Vform"))
    merged = [given or derived for given, derived in zip(inflection, found, strict=False)]
    return Token(word, tag, Morphology._make((*merged, *found[6:])))


def _offsets(text: str, written: list[tuple[str, list[str]]]) -> list[Span] | None:
    """Place each token in `text`, given each written word and the tokens that it stands for.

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


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.language = LanguageGuess(source)
        self.document: str | None = None
        self.text: str | None = None

    def blocks(self) -> Iterator[Block]:
        block = Block()
        for number, line in self.source.all_lines():
            row = line.strip().split("\t")
            if len(row) == 1 and line[:1] != "#":
                row = line.split()
            is_word = row and line[0] != "#"
            starts = not is_word or row[0] == "1" or row[0].startswith("1-")
            if starts and block.rows and not block.rows[-1][0].startswith(("1-", "0.")):
                yield block
                block, self.text = Block(), None
            block.add(number, line, row if is_word else [])
            if match := _TEXT.match(line):
                self.text = match[1]
            elif match := _DOCUMENT.match(line):
                self.document = match[1].replace(UNDECODED, "\N{REPLACEMENT CHARACTER}")
        if block.rows:
            yield block

    def build(self, block: Block) -> Sentence:
        if len(block.columns(10, "CoNLL-U")) > 10:
            raise Malformed(
                "this row has more than CoNLL-U's ten columns.\n"
                "Cut them off: roles on dependency heads cannot be read as spans."
            )
        rows: list[list[str]] = []
        written: list[tuple[str, list[str]]] = []
        covered = 0
        for index, row in enumerate(block.rows):
            expected = str(len(rows) + 1)
            if row[0] == expected and row[1]:
                if len(rows) >= covered:
                    written.append((row[1], []))
                written[-1][1].append(row[1])
                rows.append(row)
            elif match := re.fullmatch(expected + r"-(\d{1,9})", row[0]):
                written.append((row[1], []))
                covered = int(match[1])
            elif not re.fullmatch(r"\d+\.\d+", row[0]):  # An empty node is not a token.
                message = f"this should be word {expected}, but has the ID {quoted(row[0])}"
                raise Malformed(f"{message} or no form.\nCheck for a lost row.", index)
        if not rows:
            raise Malformed("this sentence has no words.\nAdd them, or remove it.")
        language = self.language.of([row[1] for row in rows], [row[4] for row in rows])
        tokens = [_token(*row[1:6], row[9], language) for row in rows]
        if offsets := self.text and _offsets(self.text, written):
            pairs = zip(tokens, offsets, strict=True)
            tokens = [Token(t.word, t.tag, t.morphology, span) for t, span in pairs]
        return Sentence(
            tuple(tokens),
            predicates="unmarked",
            language=language,
            document=self.document,
            text=self.text,
            source=self.source.at(block.lines[0]),
        )


def read(source: Source) -> Items:
    reader = _Reader(source)
    return sentences(source, reader.blocks(), reader.build)
