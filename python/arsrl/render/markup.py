"""One sentence as HTML: its words, each proposition's spans, and its tree.

The words stay ordinary inline text in logical order, so that the browser itself joins the letters
and orders the numbers, brackets and Latin names inside right-to-left text.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from arsrl.arabic import has_arabic, reduced_tag, to_arabic, to_buckwalter, unvocalized
from arsrl.arabic.lemmas import arabic_lemma
from arsrl.arabic.script import connect
from arsrl.arabic.spelling import kind
from arsrl.arabic.tokens import arabic_words, bare_word, in_buckwalter
from arsrl.grammar import described
from arsrl.render import labels
from arsrl.render.words import visible, visible_words
from arsrl.sentence import Argument, Constituent, Proposition, Sentence, Span, Token
from arsrl.words import Script, Word, is_masked, joined

_JOINER, _LEFT_TO_RIGHT, _NO_BREAK = "\u200d", "\u200e", "\u2060"
_ELLIPSIS = '<span class="more">…</span>'
# A span with this many letters for each character of its label is surely the wider of the two.
_LETTERS_PER_LABEL_CHARACTER = 1.2
# What fits on a phone's line.
_LONGEST_LEAD = 32


class _Piece(NamedTuple):
    start: int
    end: int
    argument: Argument
    name: str
    figure: str


def text(value: str) -> str:
    """Make the user's text safe in an element or an attribute."""
    return escape(visible(value))


class Drawing:
    """A sentence ready to be drawn. Every method returns HTML."""

    def __init__(self, sentence: Sentence, script: Script | None = None) -> None:
        self.sentence, self.script = described(sentence), script
        self.words = visible_words(sentence, script or Script.ARABIC)
        masked = is_masked(sentence)
        self.rtl = any(has_arabic(word.text) for word in self.words) and sentence.language == "ar"
        self.direction = "rtl" if self.rtl else "ltr"
        self._language = 'lang="ar"' if self.rtl else f'lang="en"{" data-masked" * masked}'
        self._details = list(map(_details, sentence.tokens, _are_arabic(sentence)))
        self._glossed = any(token.morphology.gloss for token in sentence.tokens)
        self._texts = [_shown(word.text, self.rtl) for word in self.words]

    def whole(self) -> str:
        """The plain sentence, whose words take the keyboard's focus."""
        words = "".join(
            f"{' ' * (not word.joined)}<span{details}{details and ' tabindex=0'}>{shown}</span>"
            for word, shown, details in zip(self.words, self._texts, self._details, strict=True)
        )
        parts = [f'<p class="words whole" {self._language}>{words}</p>']
        if self.rtl and self.script is None and in_buckwalter(self.sentence.tokens):
            typed = joined(visible_words(self.sentence, Script.BUCKWALTER))
            parts.append(f'<p class="typed" dir="ltr">{escape(typed)}</p>')
        return "".join(parts)

    def name(self, proposition: Proposition) -> str:
        """The predicate's lemma, roleset and gloss."""
        lemma = self._arabic_lemma(proposition) if self.script != Script.BUCKWALTER else ""
        token = self.sentence.tokens[proposition.predicate]
        name = escape(labels.predicate_name(self.sentence, proposition))
        gloss = escape(labels.short_gloss(token.morphology.gloss))
        return (
            (f'<bdi lang="ar">{escape(lemma)}</bdi> ' if lemma else "")
            + (f'<bdi class="lemma">{name}</bdi>' if name != lemma else "")
            + (f' <bdi class="gloss">{gloss}</bdi>' if gloss else "")
        )

    def grammar(self, proposition: Proposition) -> str:
        """The predicate's negation, kind, voice and tense."""
        negated = '<b class="negated">negated</b> ' if proposition.negated else ""
        grammar = labels.grammar(proposition)
        return negated + (f'<bdi class="gloss">{grammar}</bdi>' if grammar else "")

    def meanings(self, proposition: Proposition) -> str:
        """What its numbered roles mean, where that is known."""
        said = "".join(
            f'<span class="{labels.colour(role)}"><b>{role}</b> {escape(words)}</span> '
            for role, words in labels.meanings(self.sentence, proposition).items()
        )
        return said and f'<p class="meanings"><bdi>{said}<i>{labels.MODEL_WRITTEN}</i></bdi></p>'

    def lemma_keys(self, proposition: Proposition) -> str:
        """Each spelling under which the filter finds a predicate."""
        name = labels.predicate_name(self.sentence, proposition)
        keys = [name]
        if self.sentence.language == "ar":
            bare = unvocalized(to_buckwalter(self._arabic_lemma(proposition) or name))
            keys += [bare, to_arabic(bare)]
        return escape(" ".join(keys))

    def _arabic_lemma(self, proposition: Proposition) -> str:
        token = self.sentence.tokens[proposition.predicate]
        # A bare `.props` file says nothing of its language.
        known = self.sentence.language == "ar" and (token.word or token.tag)
        return visible(arabic_lemma(proposition.lemma)) if known and proposition.lemma else ""

    def window(self, propositions: Iterable[Proposition]) -> Span:
        """The whole written words from the first to the last that `propositions` touch."""
        spans: list[Span] = []
        for proposition in propositions:
            spans += [(proposition.predicate, proposition.predicate + 1)]
            spans += [s for a in proposition.arguments for s in a.spans]
            spans += proposition.verb_spans or ()
        return self._widened(min(s[0] for s in spans), max(s[1] for s in spans))

    def _widened(self, start: int, end: int) -> Span:
        while start > 0 and self.words[start].joined:
            start -= 1
        while end < len(self.words) and self.words[end].joined:
            end += 1
        only_punctuation_follows = not any(c.isalnum() for w in self.words[end:] for c in w.text)
        return start, len(self.words) if only_punctuation_follows else end

    def roles(
        self,
        proposition: Proposition,
        window: Span,
        is_wrong: Callable[[Argument], bool] = lambda _: False,
    ) -> str:
        """The words of `window` with their roles. A nested argument gets a line of its own."""
        verb_spans = proposition.verb_spans or ()
        verb = {proposition.predicate, *(i for span in verb_spans for i in range(*span))}
        parts = []
        for depth, lane in enumerate(_lanes(proposition.arguments, is_wrong)):
            start, end = self._widened(lane[0].start, lane[-1].end) if depth else window
            line = "".join(self._line(lane, start, end, verb))
            line = _ELLIPSIS * (start > 0) + f"{line} " + _ELLIPSIS * (end < len(self.words))
            parts.append(
                f'<p class="words roles{" nested" * (depth > 0)}" {self._language}>{line}</p>'
            )
        parts += [
            f'<p class="implicit"><span dir="ltr" {_argument(a, "")}>'
            f"<b>{text(a.role)}</b>{_figure(a)} {escape(labels.implicit(a))}</span></p>"
            for a in proposition.arguments
            if not a.spans
        ]
        return "".join(parts)

    def _line(self, lane: list[_Piece], start: int, end: int, verb: set[int]) -> Iterator[str]:
        words = self.words
        # A span's edge may fall inside a written word, whose letters must keep their shapes.
        edges = {edge for piece in lane for edge in piece[:2] if start < edge < end}
        seams = {i for i in edges if words[i].joined and _are_letters(words[i - 1], words[i])}
        linked = {i for i in seams if _connect(words[i - 1], words[i])}

        def run(first: int, last: int) -> str:
            parts = []
            for i in range(first, last):
                shown = _JOINER * (i in linked) + self._texts[i] + _JOINER * (i + 1 in linked)
                tag = "strong" if i in verb else "span"
                gap = "" if words[i].joined or i in edges or i == start else " "
                parts.append(f"{gap}<{tag}{self._details[i]}>{shown}</{tag}>")
            return "".join(parts)

        def border(edge: int) -> str:
            return _NO_BREAK if edge in edges and words[edge].joined else " "

        position = start
        for piece in lane:
            if position < piece.start:
                yield border(position) + run(position, piece.start)
            label = f"<small><b>{escape(piece.name)}</b>{piece.figure}</small>"
            if lead := _lead(words, piece):
                # These words stay on one line, so the label under them cannot run into the next.
                opening = f'<span class="lead">{label}{run(piece.start, lead)}</span>'
                fit, inside = "long", f"<mark>{opening}{run(lead, piece.end)}</mark>"
            else:
                fit, inside = "short", f"{label}<mark>{run(piece.start, piece.end)}</mark>"
            fit += " after" * (piece.start in seams) + " before" * (piece.end in seams)
            yield f"{border(piece.start)}<span {_argument(piece.argument, fit)}>{inside}</span>"
            position = piece.end
        yield border(position) + run(position, end)

    def tree(self) -> str:
        """The tree behind a disclosure, or nothing if the sentence has none."""
        if self.sentence.tree is None:
            return ""
        drawn = f'<div class="tree" tabindex="0">{self._node(self.sentence.tree)}</div>'
        return f"<details><summary>Tree</summary>{drawn}</details>"

    def _node(self, node: Constituent | int) -> str:
        if isinstance(node, Constituent):
            label = text("-".join((node.label, *node.functions)))
            children = "".join(map(self._node, node.children))
            return f'<div><b>{label}</b><div class="children">{children}</div></div>'
        token = self.sentence.tokens[node]
        parts = [f"<i>{text(reduced_tag(token.tag))}</i>"] if token.tag and token.word else []
        word = escape(self.words[node].alone) or self._texts[node]
        parts.append(f"<bdi {self._language}>{word}</bdi>")
        if self._glossed:
            parts.append(f"<i>{escape(labels.short_gloss(token.morphology.gloss))}</i>")
        return f'<div class="leaf">{"".join(parts)}</div>'


@lru_cache(maxsize=1 << 15)
def _shown(word: str, rtl: bool) -> str:
    # Among Arabic words, the signs at a Latin word's ends would change sides: `++C`.
    if rtl and word.isascii() and any(map(str.isalpha, word)) and not word.isalnum():
        word = f"{_LEFT_TO_RIGHT}{word}{_LEFT_TO_RIGHT}"
    return escape(word)


def _lanes(
    arguments: Sequence[Argument], is_wrong: Callable[[Argument], bool]
) -> list[list[_Piece]]:
    """Lay the pieces in lines where none overlap, the outermost in the first."""
    pieces = []
    for argument in arguments:
        name, count = "✗ " * is_wrong(argument) + visible(argument.role), len(argument.spans)
        for number, (start, end) in enumerate(argument.spans, 1):
            part = f" ({number}/{count})" if count > 1 else ""
            figure = _figure(argument) if number == 1 else ""
            pieces.append(_Piece(start, end, argument, name + part, figure))
    lanes: list[list[_Piece]] = [[]]
    for piece in sorted(pieces, key=lambda piece: (piece.start, -piece.end)):
        free = (lane for lane in lanes if not lane or lane[-1].end <= piece.start)
        if (lane := next(free, None)) is None:
            lanes.append(lane := [])
        lane.append(piece)
    return lanes


def _figure(argument: Argument) -> str:
    if argument.probability is not None:
        return f" {argument.probability:.0%}"
    return "" if argument.score is None else f" {argument.score:+.2f}"


def _argument(argument: Argument, fit: str) -> str:
    """Return the attributes that colour an argument and that the filters read."""
    attributes = (
        f'class="argument {labels.colour(argument.role)} {fit}" data-role="{text(argument.role)}"'
    )
    if argument.probability is not None:
        attributes += f' data-percent="{100 * argument.probability:.0f}"'
    return attributes


def _lead(words: Sequence[Word], piece: _Piece) -> int:
    """Return the end of the first words that outspan the label and fit a line, or else 0."""
    letters = 0
    for index in range(piece.start, piece.end):
        letters += sum(map(str.isalnum, words[index].text))
        if letters >= _LETTERS_PER_LABEL_CHARACTER * len(piece.name + piece.figure):
            return index + 1 if len(joined(words[piece.start : index + 1])) <= _LONGEST_LEAD else 0
    return 0


def _are_letters(first: Word, second: Word) -> bool:
    return any(map(str.isalpha, first.text)) and second.text[:1].isalpha()


def _connect(first: Word, second: Word) -> bool:
    """Whether the pen runs from one token's last letter into the next one's first."""
    return connect(next(filter(str.isalpha, reversed(first.text))), second.text[0])


def _are_arabic(sentence: Sentence) -> list[bool]:
    if sentence.language != "ar":
        return [False] * len(sentence.tokens)
    return [kind(bare_word(word)) != "foreign" for word in arabic_words(sentence.tokens)]


@lru_cache(maxsize=1 << 14)
def _details(token: Token, arabic: bool) -> str:
    """Return the attribute that holds a word's morphology, a line for each part."""
    features = token.morphology
    lemma, vocalized = features.lemma, features.vocalized
    if arabic and lemma:
        lemma = f"{lemma}  {arabic_lemma(lemma)}"
    if arabic and vocalized:
        vocalized = f"{vocalized}  {arabic_lemma(vocalized.replace('+', '').strip('-'))}"
    named = {
        "gloss": features.gloss,
        "lemma": lemma,
        "vocalized": vocalized,
        "unvocalized": features.unvocalized if arabic else None,
    }
    lines = [token.tag, labels.inflection(features)]
    lines += [f"{name}: {value}" for name, value in named.items() if value]
    details = "\n".join(text(line) for line in lines if line)
    return details and f' data-word="{details}"'
