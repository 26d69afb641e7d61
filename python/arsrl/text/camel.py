"""Stage 2 by CAMeL Tools, whose analyses of whole words are cut up as the treebank cuts them."""

from collections.abc import Mapping, Sequence
from typing import Any

from arsrl.arabic import analyze, reduced_tag
from arsrl.arabic.analyses import Segment, pieces_of
from arsrl.arabic.spelling import kind
from arsrl.arabic.tags import UNKNOWN_TAGS
from arsrl.errors import MissingExtraError
from arsrl.sentence import Morphology
from arsrl.text.words import TaggedPiece, Word


class Camel:
    """CAMeL Tools' maximum-likelihood disambiguator for Modern Standard Arabic."""

    def __init__(self, *, full_tags: bool) -> None:
        self._full_tags = full_tags
        try:
            from camel_tools.disambig.mle import MLEDisambiguator

            self._disambiguator = MLEDisambiguator.pretrained()
        except ImportError as error:
            raise MissingExtraError.naming("camel-tools", "camel") from error
        except Exception as error:  # Missing data fails in many ways, even during the import.
            raise MissingExtraError(
                f"CAMeL Tools could not load its data: {error}\nRun `camel_data -i light`."
            ) from error

    def analyze(self, sentences: Sequence[Sequence[str]], threads: int | None) -> list[list[Word]]:
        return [
            [
                self._word(word.word, word.analyses[0].analysis if word.analyses else {})
                for word in self._disambiguator.disambiguate(list(words))
            ]
            for words in sentences
        ]

    def _word(self, word: str, analysis: Mapping[str, Any]) -> Word:
        if kind(word) != "arabic" or not analysis:
            return (self._piece(word, Segment(word, UNKNOWN_TAGS[kind(word)], Morphology())),)
        return tuple(self._piece(*pair) for pair in pieces_of(word, analysis))

    def _piece(self, letters: str, segment: Segment) -> TaggedPiece:
        form, tag = segment.form or letters, segment.tag or UNKNOWN_TAGS["arabic"]
        morphology = segment.features.filled_from(analyze(form, tag, lemma=form))
        return TaggedPiece(len(letters), tag if self._full_tags else reduced_tag(tag), morphology)
