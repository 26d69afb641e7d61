"""Giving tokens their analyses, where one written word may be several tokens of the tree."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from arsrl import arabic
from arsrl.arabic.analyses import Segment, WordAnalysis
from arsrl.arabic.clitics import outlines
from arsrl.arabic.tags import stated_inflection
from arsrl.arabic.tokens import bare_spelling, unescaped
from arsrl.corpus.analyses import Word
from arsrl.corpus.source import Fault
from arsrl.sentence import Language, Morphology, Sentence, Token

_MOST_TOKENS_IN_A_WORD = 6
_SEARCH_WORDS = 1000
_TAG_WEIGHT = len(Morphology._fields)
"""The part of speech counts for as much as all the features together."""


def same_word(one: Sequence[str], other: Sequence[str], language: Language) -> bool:
    """Tell whether two runs of forms spell the same, in either script and with any vowels."""
    if language != "ar":
        return unescaped("".join(one)) == unescaped("".join(other))
    return not outlines(tuple(one)).isdisjoint(outlines(tuple(other)))


def _fits(
    word: Word, analysis: WordAnalysis | None, tokens: Sequence[Token], language: Language
) -> bool:
    forms = [token.word for token in tokens if token.word is not None]
    if len(forms) == len(tokens):
        written = [[spelling] for spelling in word.spellings]
        written += [[segment.form for segment in analysis.segments]] if analysis else []
        return any(same_word(forms, spelling, language) for spelling in written)
    # Only the tags of masked words can be compared, and an analyser may get most of them wrong.
    if analysis is None:
        return len(tokens) == 1
    if len(tokens) == 1 and tokens[0].tag == analysis.whole.tag:
        return True
    return len(tokens) == len(analysis.segments) and all(
        not (token.tag and segment.tag) or (token.tag == "PUNC") == (segment.tag == "PUNC")
        for token, segment in zip(tokens, analysis.segments, strict=True)
    )


def _paired(
    analysis: WordAnalysis, tokens: Sequence[Token], language: Language
) -> list[Segment | None]:
    """Choose each token's segment, also where the tree splits the word in another way."""
    if len(tokens) == len(analysis.segments):
        return list(analysis.segments)
    if len(tokens) == 1:
        return [analysis.whole]
    forms = [token.word or "" for token in tokens]
    paired = [
        next((s for s in analysis.segments if same_word([form], [s.form], language)), None)
        for form in forms
    ]
    host = analysis.segments[analysis.host]
    if host not in paired:
        longest = max(range(len(forms)), key=lambda index: len(forms[index]))
        features = host.features._replace(vocalized=None, unvocalized=None)
        paired[longest] = host._replace(features=features)
    return paired


def _agreement(tokens: Sequence[Token], segments: Sequence[Segment | None]) -> int:
    """Score one of several analyses by how well it agrees with the tree's tags and vowels."""
    score = 0
    for token, segment in zip(tokens, segments, strict=True):
        if segment:
            tags = {arabic.reduced_tag(tag or "") for tag in (token.tag, segment.tag)}
            pairs = zip(token.morphology, segment.features, strict=True)
            score += sum(a is not None and a == b for a, b in pairs)
            score += _TAG_WEIGHT if len(tags) == 1 else 0
    return score


def _enriched(token: Token, segment: Segment, word: Word, is_alone: bool) -> Token:
    """Add an analysis to a token. What the token's own tag states outright is kept."""
    own = token.morphology
    stated = Morphology(unvocalized=own.unvocalized).inflected(stated_inflection(token.tag or ""))
    features = stated.filled_from(segment.features).filled_from(own)
    unmasked = word.spellings[0] if is_alone and word.spellings else segment.form
    return Token(token.word or unmasked or None, token.tag, features, token.offsets)


def _likely_sizes(
    word: Word, analysis: WordAnalysis | None, tokens: Sequence[Token]
) -> Iterator[int]:
    """Yield how many tokens a word may be, best first, since loose spellings can fit several."""
    if analysis and 1 < len(analysis.segments) <= len(tokens):
        yield len(analysis.segments)
    if tokens[0].word is None or tokens[0].word in word.spellings or not word.spellings:
        yield 1
    target = len(bare_spelling(word.spellings[0])) if word.spellings else 0
    lengths = accumulate(len(bare_spelling(token.word or "")) for token in tokens)
    distances = {size: abs(length - target) for size, length in enumerate(lengths, 1)}
    yield from sorted(distances, key=lambda size: (distances[size], -size))


def _exact_size(word: Word, tokens: Sequence[Token]) -> int | None:
    """Count the tokens that spell a word letter for letter. Loosely, more of them may fit too."""
    forms = [bare_spelling(token.word or "") for token in tokens]
    spelled, target = list(accumulate(forms)), bare_spelling(word.spellings[0])
    if not all(forms) or target not in spelled:
        return None
    size = spelled.index(target) + 1
    hides_pronoun = target.endswith("y") and forms[size : size + 1] == ["y"]  # As فيّ does.
    return None if hides_pronoun else size


def _match(word: Word, tokens: Sequence[Token], language: Language) -> list[Token] | None:
    """Return the first tokens, enriched, if they spell `word`."""
    best, best_score = None, -1
    exact = _exact_size(word, tokens) if word.spellings else None
    for analysis in word.analyses or (None,):
        sizes = _likely_sizes(word, analysis, tokens)
        size = exact or next(
            (n for n in sizes if _fits(word, analysis, tokens[:n], language)), None
        )
        if size is None:
            continue
        segments = _paired(analysis, tokens[:size], language) if analysis else [None] * size
        score = _agreement(tokens[:size], segments) if len(word.analyses) > 1 else 0
        if score > best_score:
            best, best_score = segments, score
    if best is None:
        return None
    return [
        _enriched(token, segment, word, len(best) == 1) if segment else token
        for token, segment in zip(tokens, best, strict=False)
    ]


def shown(tokens: Sequence[Token]) -> str:
    return " ".join(token.word or f"[{token.tag}]" for token in tokens)


class Aligner:
    """Walks through a morphology file's words in step with the corpus's sentences."""

    def __init__(self, words: Iterator[Word], name: str) -> None:
        self._words, self._name = words, name
        self._ahead: deque[Word] = deque()
        self._is_lost = False

    def _word(self, index: int) -> Word | None:
        self._ahead.extend(islice(self._words, max(0, index + 1 - len(self._ahead))))
        return self._ahead[index] if index < len(self._ahead) else None

    def _align(self, sentence: Sentence, index: int) -> tuple[list[Token], int]:
        """Enrich tokens from word `index` on, for as long as they match."""
        done: list[Token] = []
        while len(done) < len(sentence.tokens) and (word := self._word(index)):
            if word.fault:
                break
            tokens = sentence.tokens[len(done) : len(done) + _MOST_TOKENS_IN_A_WORD]
            if matched := _match(word, tokens, sentence.language):
                done += matched
                index += 1 + self._is_hyphen_of(
                    sentence.tokens[len(done) - 1 : len(done) + 1], index + 1
                )
            elif counts := self._same_run(tokens, index):
                done += tokens[: counts[0]]
                index += counts[1]
            else:
                break
        return done, index

    def _same_run(self, tokens: Sequence[Token], index: int) -> tuple[int, int] | None:
        """Count tokens and words that are one text, cut as `و` `3.5` and as `و3` `.` `5`."""
        ours = list(accumulate(bare_spelling(token.word or "") for token in tokens))
        theirs, count = "", 0
        while (word := self._word(index + count)) and word.spellings:
            piece = bare_spelling(word.spellings[0])
            theirs, count = theirs + piece, count + 1
            if not piece or not ours[-1].startswith(theirs):
                break
            if theirs in ours:
                return ours.index(theirs) + 1, count
        return None

    def _is_hyphen_of(self, tokens: Sequence[Token], index: int) -> bool:
        """Tell whether a word is the hyphen that ends the first token, and not a token itself."""
        first, second, *_ = (*(token.word or "" for token in tokens), "")
        if not first.endswith("-") or first == "-" or second in ("", "-"):
            return False
        word = self._word(index)
        return word is not None and word.spellings == ("-",)

    def skip(self) -> None:
        """Note that a sentence was skipped, so that the next one's words must be searched for."""
        self._is_lost = True

    def apply(self, sentence: Sentence) -> Sentence | Fault:
        matched, at_word = -1, 0  # How far the best attempt got.
        for start in range(_SEARCH_WORDS if self._is_lost else 1):
            tokens, index = self._align(sentence, start)
            if len(tokens) == len(sentence.tokens):
                for _ in range(index):
                    self._ahead.popleft()
                self._is_lost = False
                return replace(sentence, tokens=tuple(tokens))
            if len(tokens) > matched:
                matched, at_word = len(tokens), index
            if self._word(start) is None:
                break
        was_lost, self._is_lost = self._is_lost, True
        if (word := self._word(at_word)) is None or word.fault is None:
            return self._misaligned(sentence, matched, at_word)
        if any(token.word is None for token in sentence.tokens):
            # Tags alone fit too many places to show where the next sentence starts.
            self._words, self._ahead = iter(()), deque()
        elif not was_lost:
            self._ahead = deque(islice(self._ahead, at_word + 1, None))
        return word.fault

    def _misaligned(self, sentence: Sentence, token: int, index: int) -> Fault:
        words = [word for ahead in range(index, index + 5) if (word := self._word(ahead))]
        theirs = " ".join(word.spellings[0] if word.spellings else "?" for word in words)
        return Fault.at(
            sentence.source,
            f"the morphology does not match this sentence at token {token}.\n"
            f"  the sentence has: {shown(sentence.tokens[token : token + 5])}\n"
            f"  {words[0].place if words else self._name} has: {theirs or 'no more words'}\n"
            "Check that both files hold the same text, in the same order.",
        )

    def left_over(self) -> Fault | None:
        if self._is_lost or (word := self._word(0)) is None:
            return None
        if word.fault:
            return word.fault
        message = (
            f"the morphology goes on with {' '.join(word.spellings[:1])}, but the corpus has no "
            "more words.\nCheck that both files hold the same text."
        )
        return Fault.at(word.place, message, "line")
