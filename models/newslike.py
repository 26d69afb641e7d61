"""Wikipedia's sentences that read most like news, to be labelled by one model for another."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from arsrl.sentence import Sentence
from arsrl.text.splitting import split

_ARTICLES = "wikipedia/ar-arz/20170120/ar"
_FEWEST_WORDS, _MOST_WORDS = 4, 60
_ARABIC_SHARE = 0.65
_WORD = re.compile("[ء-ي]+")
_SMOOTHING = 2


def _sentences(sources: Path, skipped: set[str]) -> Iterator[str]:
    for path in sorted((sources / _ARTICLES).glob("*.txt")):
        lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("<")]
        for passage in split("\n\n".join(lines)):
            text = passage.text
            is_arabic = sum(map(len, _WORD.findall(text))) >= _ARABIC_SHARE * len(text)
            fits = _FEWEST_WORDS <= len(passage.words) <= _MOST_WORDS
            if is_arabic and fits and text not in skipped:
                yield text


def newslike(sources: Path, corpus: Sequence[Sentence], count: int) -> list[str]:
    """Rank the sentences that `corpus` lacks by how much likelier their words are in its news."""
    with warnings.catch_warnings(action="ignore"):  # Of long runs, which are left out anyway.
        texts = list(dict.fromkeys(_sentences(sources, {s.text or "" for s in corpus})))
    news = (s.text or "" for s in corpus if not (s.id or "").startswith(("wikipedia/", "pud/w")))
    in_news = Counter(word for text in news for word in _WORD.findall(text))
    in_all = Counter(word for text in texts for word in _WORD.findall(text))
    ratio = in_news.total() / in_all.total()
    odds = {
        word: math.log((in_news[word] + _SMOOTHING) / (ratio * total + _SMOOTHING))
        for word, total in in_all.items()
    }
    return sorted(texts, key=lambda text: -sum(odds[word] for word in _WORD.findall(text)))[:count]
