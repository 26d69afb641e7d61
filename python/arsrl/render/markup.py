"""One sentence as HTML: its words, each proposition's spans, and its tree.

The words stay ordinary inline text in logical order, so that the browser itself joins the letters
and orders the numbers, brackets and Latin names inside right-to-left text.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from arsrl.arabic import has_arabic, reduced_tag, to_arabic, to_buckwalter, unvocalized
from arsrl.render import labels
from arsrl.render.words import (
    Script,
    Word,
    in_buckwalter,
    is_masked,
    joined,
    spelled,
    visible,
)
from arsrl.sentence import Argument, Constituent, Proposition, Sentence, Span, Token

_JOINER, _NO_BREAK = "\u200d", "\u2060"
# A span with this many letters for each character of its label is surely the wider of the two.
_LETTERS_PER_LABEL_CHARACTER = 1.2


class _Piece(NamedTuple):
    start: int
    end: int
    argument: Argument
    label: str


def text(value: str) -> str:
    """Make the user's text safe in an element or an attribute."""
    return escape(visible(value))


class Drawing:
    """A sentence ready to be drawn. Every method returns HTML."""

    def __init__(self, sentence: Sentence, script: Script | None = None) -> None:
        self.sentence, self.script = sentence, script
        self.words = spelled(sentence, script or Script.ARABIC)
        self.masked = is_masked(sentence)
        self.rtl = any(has_arabic(word.text) for word in self.words) and sentence.language == "ar"
        self.direction = "rtl" if self.rtl else "ltr"
        self._language = 'lang="ar"' if self.rtl else f'lang="en"{" data-masked" * self.masked}'
        arabic = sentence.language == "ar"
        self._details = [_details(token, arabic) for token in sentence.tokens]
        self._texts = [escape(word.text) for word in self.words]

    def whole(self) -> str:
        """The plain sentence, whose words take the keyboard's focus, and its glosses."""
        words = "".join(
            f"{'' if word.joined else ' '}<span{details}{' tabindex=0' * bool(details)}>{shown}</span>"
            for word, shown, details in zip(self.words, self._texts, self._details, strict=True)
        )
        parts = [f'<p class="words whole" {self._language}>{words}</p>']
        if self.rtl and self.script is None and in_buckwalter(self.sentence):
            typed = joined(spelled(self.sentence, Script.BUCKWALTER))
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
            + f'<bdi class="lemma">{name}</bdi>'
            + (f' <bdi class="gloss">{gloss}</bdi>' if gloss else "")
        )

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
        return labels.arabic_lemma(proposition.lemma) if known and proposition.lemma else ""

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
        return start, end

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
            parts.append(
                f'<p class="words roles{" nested" * (depth > 0)}" {self._language}>{line}</p>'
            )
        parts += [
            f'<p class="implicit"><span dir="ltr" {_argument(a, "")}>'
            f"<b>{escape(_label(a))}</b> {escape(labels.implicit(a))}</span></p>"
            for a in proposition.arguments
            if not a.spans
        ]
        return "".join(parts)

    def _line(self, lane: list[_Piece], start: int, end: int, verb: set[int]) -> Iterator[str]:
        words = self.words
        # A box can break a written word in two. Joiners keep its letters' shapes and its line.
        seams = {
            edge
            for piece in lane
            for edge in (piece.start, piece.end)
            if start < edge < end and words[edge].joined
        }
        linked = {i for i in seams if _connect(words[i - 1].text, words[i].text)}

        def run(first: int, last: int, unbroken_until: int = 0) -> str:
            parts = []
            for i in range(first, last):
                if i > first and not words[i].joined:
                    parts.append("\xa0" if i < unbroken_until else " ")
                shown = _JOINER * (i in linked) + self._texts[i] + _JOINER * (i + 1 in linked)
                tag = "strong" if i in verb else "span"
                parts.append(f"<{tag}{self._details[i]}>{shown}</{tag}>")
            return "".join(parts)

        def gap(edge: int) -> str:
            return _NO_BREAK if edge in seams else " "

        position = start
        for piece in lane:
            if position < piece.start:
                yield gap(position) + run(position, piece.start)
            lead = _lead(words, piece)
            fit = "long" if lead else "short"
            fit += " after" * (piece.start in seams) + " before" * (piece.end in seams)
            yield (
                f"{gap(piece.start)}<span {_argument(piece.argument, fit)}>"
                f'<small dir="ltr">{escape(piece.label)}</small>'
                f"<mark>{run(piece.start, piece.end, lead)}</mark></span>"
            )
            position = piece.end
        yield gap(position) + run(position, end)

    def tree(self) -> str:
        """The tree behind a disclosure, or nothing if the sentence has none."""
        if self.sentence.tree is None:
            return ""
        drawn = self._node(self.sentence.tree)
        return f'<details><summary>Tree</summary><div class="tree" tabindex="0">{drawn}</div></details>'

    def _node(self, node: Constituent | int) -> str:
        if isinstance(node, int):
            token = self.sentence.tokens[node]
            tag = f"<i>{text(reduced_tag(token.tag))}</i>" if token.tag else ""
            if token.word is None:
                return f"<div>{tag or self._texts[node]}</div>"
            gloss = escape(labels.short_gloss(token.morphology.gloss))
            shown = f"<bdi {self._language}>{self._texts[node] or text(token.word)}</bdi>"
            return f"<div>{tag}{shown}{gloss and f'<small>{gloss}</small>'}</div>"
        label = text("-".join((node.label, *node.functions)))
        return (
            f"<div><b>{label}</b><section>{''.join(map(self._node, node.children))}</section></div>"
        )


def _lanes(
    arguments: Sequence[Argument], is_wrong: Callable[[Argument], bool]
) -> list[list[_Piece]]:
    """Lay the pieces in lines where none overlap, the outermost in the first."""
    pieces = [
        _Piece(start, end, a, "✗ " * is_wrong(a) + _label(a, index))
        for a in arguments
        for index, (start, end) in enumerate(a.spans)
    ]
    lanes: list[list[_Piece]] = [[]]
    for piece in sorted(pieces, key=lambda piece: (piece.start, -piece.end)):
        free = (lane for lane in lanes if not lane or lane[-1].end <= piece.start)
        if (lane := next(free, None)) is None:
            lanes.append(lane := [])
        lane.append(piece)
    return lanes


def _label(argument: Argument, piece: int = 0) -> str:
    label = visible(argument.role)
    if len(argument.spans) > 1:
        label += f" ({piece + 1}/{len(argument.spans)})"
    if piece == 0 and argument.probability is not None:
        label += f" {argument.probability:.0%}"
    elif piece == 0 and argument.score is not None:
        label += f" {argument.score:+.2f}"
    return label


def _argument(argument: Argument, fit: str) -> str:
    """Return the attributes that colour an argument and that the filters read."""
    attributes = (
        f'class="argument {labels.colour(argument.role)} {fit}" data-role="{text(argument.role)}"'
    )
    if argument.probability is not None:
        attributes += f' data-percent="{100 * argument.probability:.0f}"'
    return attributes


def _lead(words: Sequence[Word], piece: _Piece) -> int:
    """Return the end of the first words that are wider than the label, or 0 if none are."""
    letters = 0
    for index in range(piece.start, piece.end):
        letters += sum(map(str.isalnum, words[index].text))
        if letters >= _LETTERS_PER_LABEL_CHARACTER * len(piece.label):
            return index + 1
    return 0


def _connect(first: str, second: str) -> bool:
    """Whether the pen runs from one token into the next."""
    letters = [letter for letter in first if letter.isalpha()]
    return (
        bool(letters)
        and has_arabic(letters[-1])
        and letters[-1] not in "ءآأؤإاةدذرزوٱ"
        and has_arabic(second[:1])
        and second[0] != "ء"
    )


@lru_cache(maxsize=1 << 14)
def _details(token: Token, arabic: bool) -> str:
    """Return the attribute that holds a word's morphology, a line for each part."""
    features = token.morphology
    lemma, vocalized = features.lemma, features.vocalized
    if arabic and lemma:
        lemma = f"{lemma}  {labels.arabic_lemma(lemma)}"
    if arabic and vocalized:
        vocalized = f"{vocalized}  {labels.arabic_lemma(vocalized.replace('+', '').strip('-'))}"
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
