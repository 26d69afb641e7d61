"""A sentence's lines in CoNLL-U: the ones that it was read from, or new ones."""

from collections.abc import Iterator
from typing import NamedTuple

from arsrl import arabic
from arsrl.arabic.lemmas import arabic_lemma
from arsrl.corpus.tokens import MASKED_WORD
from arsrl.corpus.universal import FEATURES, STANDARD, cells_of, declared_columns
from arsrl.sentence import Language, Sentence, Token

Row = dict[str, str]
"""Cells, by the names of their columns."""

_UNIVERSAL_TAGS = {
    tag: universal
    for universal, tags in {
        "ADJ": "JJ JJR JJS VN ADJ_NUM",
        "ADP": "IN",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT WDT",
        "INTJ": "UH",
        "NOUN": "NN NNS NOUN_QUANT",
        "NUM": "CD",
        "PART": "RP TO POS",
        "PRON": "PRP PRP$ WP WP$ EX",
        "PROPN": "NNP NNPS",
        "PUNCT": "PUNC , . : `` '' -LRB- -RRB- HYPH NFP",
        "SYM": "SYM $",
        "VERB": "VB VBD VBG VBN VBP VBZ",
    }.items()
    for tag in tags.split()
}
_ARABIC_VERBS = {
    "VBD": {"Aspect": "Perf"},
    "VBP": {"Aspect": "Imp"},
    "VBN": {"Voice": "Pass"},
    "VB": {"Mood": "Imp"},
}
# Where several of a feature's values mean the same to us, the first is written.
_VALUES = {
    name: {ours: theirs for theirs, ours in reversed(values.items())}
    for name, values in FEATURES.items()
}


class Lines(NamedTuple):
    columns: tuple[str, ...]
    lines: list[str | Row]
    """Comments and rows, in order."""

    @property
    def words(self) -> list[Row]:
        """The rows of the tokens: not those of multiword tokens or empty nodes."""
        rows = (line for line in self.lines if isinstance(line, dict))
        return [row for row in rows if row.get("ID", "1").isdecimal()]


def kept(text: str) -> Lines:
    """Take apart a `Sentence.conllu`."""
    columns, lines = STANDARD, list[str | Row]()
    for line in filter(str.strip, text.split("\n")):
        if cells := cells_of(line, columns[0] == "ID"):
            lines.append(dict(zip(columns, cells, strict=False)))
        elif declared := declared_columns(line):
            columns = declared
        else:
            lines.append(line)
    return Lines(columns, lines)


def made(sentence: Sentence, number: int, starts_document: bool) -> Lines:
    """Make the lines of the `number`-th sentence of a file. They have no dependencies."""
    lines: list[str | Row] = []
    text = ""
    for first, end, form, is_spaced in _written_words(sentence):
        spacing = [] if is_spaced else ["SpaceAfter=No"]
        text += form + " " * is_spaced
        if end - first > 1:
            lines.append({"ID": f"{first + 1}-{end}", "FORM": form, "MISC": "".join(spacing)})
            spacing = []
        lines += [_row(at, sentence, spacing) for at in range(first, end)]
    comments = [f"# sent_id = {number if sentence.id is None else sentence.id}"]
    if starts_document:
        comments.insert(
            0, f"# newdoc id = {sentence.document}" if sentence.document else "# newdoc"
        )
    if sentence.text is not None:
        comments.append(f"# text = {text}")
    return Lines(STANDARD, [*map(_one_line, comments), *lines])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _form(token: Token) -> str:
    return MASKED_WORD if token.word is None else _one_line(token.word) or "_"


def _written_words(sentence: Sentence) -> Iterator[tuple[int, int, str, bool]]:
    """Yield each word's first token, its end, its spelling, and whether a space follows."""
    text, tokens = sentence.text, sentence.tokens
    places = [token.offsets for token in tokens if token.offsets]
    if text is None or len(places) < len(tokens):
        yield from ((at, at + 1, _form(token), True) for at, token in enumerate(tokens))
        return
    first = 0
    for end in range(1, len(tokens) + 1):
        is_last = end == len(tokens)
        is_spaced = is_last or any(map(str.isspace, text[places[end - 1][1] : places[end][0]]))
        if is_spaced or not all(any(map(str.isalpha, _form(t))) for t in tokens[end - 1 : end + 1]):
            typed = _one_line(text[places[first][0] : places[end - 1][1]])
            yield (
                first,
                end,
                typed if end - first > 1 and typed else _form(tokens[first]),
                is_spaced,
            )
            first = end


def _row(at: int, sentence: Sentence, spacing: list[str]) -> Row:
    token, form = sentence.tokens[at], _form(sentence.tokens[at])
    known = token.morphology
    universal, features = _tagged(token, sentence.language)
    lemma, vocalized = known.lemma or "", known.vocalized or ""
    if arabic.has_arabic(form):
        lemma, vocalized = arabic_lemma(lemma) or lemma, arabic.to_arabic(vocalized)
    notes = {"Gloss": known.gloss, "Vform": vocalized}
    misc = [f"{name}={value.replace('|', '/')}" for name, value in notes.items() if value]
    return {
        "ID": str(at + 1),
        "FORM": form,
        "LEMMA": _one_line(lemma),
        "UPOS": universal,
        "XPOS": "_".join((token.tag or "").split()),
        "FEATS": "|".join(f"{name}={value}" for name, value in sorted(features.items())),
        "MISC": _one_line("|".join(sorted(misc + spacing))),
    }


def _tagged(token: Token, language: Language) -> tuple[str, dict[str, str]]:
    """Return the nearest universal tag, and the features."""
    inflection = zip(_VALUES.items(), token.morphology.inflection, strict=True)
    features = {name: values[own] for (name, values), own in inflection if own and own in values}
    if not token.tag:
        return "", features
    tag = arabic.reduced_tag(token.tag)
    if language == "ar":
        features |= _ARABIC_VERBS.get(tag, {})
        if tag == "VBG":  # In Arabic tags, a verbal noun.
            return "NOUN", features
    return _UNIVERSAL_TAGS.get(tag, "X"), features
