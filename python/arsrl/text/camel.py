"""Stage 2 by CAMeL Tools, whose analyses of whole words are cut up as the treebank cuts them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from arsrl.arabic import analyze, reduced_tag
from arsrl.arabic.analyses import Segment, pieces_of
from arsrl.arabic.spelling import kind, letters
from arsrl.arabic.tags import UNKNOWN_TAGS
from arsrl.errors import MissingExtraError
from arsrl.sentence import Morphology
from arsrl.text.words import TaggedPiece, Word

_RANKED = 1000
"""More analyses than any word has."""
_CACHED_WORDS = 1 << 16
_HAMZAS = "أإآ"


class Camel:
    """CAMeL Tools' maximum-likelihood disambiguator for Modern Standard Arabic."""

    def __init__(self, *, full_tags: bool) -> None:
        self._full_tags = full_tags
        # The disambiguator looks at no context, and its own cache keeps nothing.
        self._word = lru_cache(maxsize=_CACHED_WORDS)(self._analyzed)
        try:
            from camel_tools.disambig.mle import MLEDisambiguator

            self._disambiguator = MLEDisambiguator.pretrained(top=_RANKED)
        except ImportError as error:
            raise MissingExtraError.naming("camel-tools", "camel") from error
        except Exception as error:  # Missing data fails in many ways, even during the import.
            raise MissingExtraError(
                f"CAMeL Tools could not load its data: {error}\nRun `camel_data -i light`."
            ) from error

    def analyze(self, sentences: Sequence[Sequence[str]], threads: int | None) -> list[list[Word]]:
        return [[self._word(word) for word in words] for words in sentences]

    def _analyzed(self, word: str) -> Word:
        ranked = (
            self._disambiguator.disambiguate([word])[0].analyses if kind(word) == "arabic" else []
        )
        analysis = _best(word, [scored.analysis for scored in ranked])
        if analysis is None:
            return (self._piece(word, Segment(word, UNKNOWN_TAGS[kind(word)], Morphology())),)
        return tuple(self._piece(*pair) for pair in pieces_of(word, analysis))

    def _piece(self, piece: str, segment: Segment) -> TaggedPiece:
        form, tag = segment.form or piece, segment.tag or UNKNOWN_TAGS["arabic"]
        morphology = segment.features.filled_from(analyze(form, tag, lemma=form))
        return TaggedPiece(len(piece), tag if self._full_tags else reduced_tag(tag), morphology)


def _best(word: str, ranked: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """Choose the first analysis that agrees with the writer, since the library ignores some dots.

    It reads ة as ه, which nobody types for the pronoun, and every hamza on an alif as none.
    """
    possible = [a for a in ranked if not (word.endswith("ة") and letters(a["diac"]).endswith("ه"))]

    def keeps_hamzas(analysis: Mapping[str, Any]) -> bool:
        pairs = zip(word, letters(analysis["diac"]), strict=False)
        return all(typed == read for typed, read in pairs if typed in _HAMZAS)

    return next(filter(keeps_hamzas, possible), possible[0] if possible else None)
