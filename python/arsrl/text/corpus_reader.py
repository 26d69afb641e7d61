"""Words as a tagger reads them if it has no dictionary, and knows only its training corpus."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from arsrl import _core
from arsrl.arabic import analyze, unvocalized
from arsrl.arabic.clitics import ENCLITICS, Split
from arsrl.arabic.forms import outline, telling_vowels
from arsrl.arabic.spelling import letters, marks
from arsrl.arabic.tags import inflection, with_agreement
from arsrl.arabic.verbal_nouns import derivations, skeleton
from arsrl.sentence import Morphology
from arsrl.text.choices import Known, Piece, bits
from arsrl.text.features import ANCHORS, Describer, stem_place
from arsrl.text.labels import Labels, Mask
from arsrl.text.lexicon import TaggerLexicon
from arsrl.text.words import TaggedPiece, Word

_CACHED = 1 << 13


class _Choices(NamedTuple):
    core: _core.Word
    analysis: Callable[[_core.Reading], Word]


class CorpusReader:
    """Offers every split that spelling allows, and guesses the lemmas of new words."""

    def __init__(
        self, lexicon: TaggerLexicon, labels: Labels, places: Mapping[str, Mask], *, strict: bool
    ) -> None:
        """Unless it is `strict`, as format 1's are not, only a marked word's tag fits its form."""
        self._lexicon, self._labels, self._places, self._strict = lexicon, labels, places, strict
        self.describe = Describer(lexicon, places)
        self._stem_labels = lru_cache(_CACHED)(self._find_stem_labels)
        self._analysis = lru_cache(_CACHED)(self._find_analysis)

    def choices(self, words: Sequence[str | Known]) -> list[_Choices]:
        known = [
            word if isinstance(word, Known) else Known(word, self.describe.options(letters(word)))
            for word in words
        ]
        described = self.describe([word.splits for word in known])
        return [
            _Choices(
                _core.Word(list(self._pieces(word, own))), partial(self._analysis, word.splits)
            )
            for word, own in zip(known, described, strict=True)
        ]

    def verb_of(self, noun: str) -> str | None:
        found = list(derivations(noun))
        for _, verb, _ in found:
            for lemma in self._lexicon.verbs_spelled_like(verb):
                # A lemma without vowels may lack its shadda too.
                if skeleton(lemma) == skeleton(verb) or lemma == unvocalized(verb):
                    return lemma
        return next((verb for _, verb, is_derived in found if is_derived), None)

    def _pieces(
        self, word: Known, described: Sequence[Sequence[tuple[Mask, str]]]
    ) -> Iterator[list[Piece]]:
        for split, pieces, stem in zip(
            word.splits, described, self._stem_labels(word), strict=True
        ):
            yield [
                Piece(bits(stem if at == len(split.proclitics) else labels), features, ANCHORS)
                for at, (labels, features) in enumerate(pieces)
            ]

    def _find_stem_labels(self, word: Known) -> list[Mask]:
        """Narrow each split's labels by its form, its vowels and its mark, while any are left."""
        found, written = [], marks(word.typed)
        for split in word.splits:
            labels, fitting = self._places[stem_place(split)], 0
            for form in split.spellings():
                fitting |= self._labels.fitting(outline(form, has_pronoun=bool(split.enclitic)))
            wanted = [fitting] if self._strict or word.mark else []
            if written:
                wanted.append(
                    self._labels.agreeing(telling_vowels(split.stem, split.on_stem(written)))
                )
            if word.mark:
                wanted.append(self._labels.marked(word.mark))
            for some in wanted:
                labels = labels & some or labels
            found.append(labels)
        return found

    def _find_analysis(self, splits: tuple[Split, ...], reading: _core.Reading) -> Word:
        word, split = [], splits[reading.split]
        for at, (piece, number) in enumerate(zip(split.pieces, reading.tags, strict=True)):
            tag, features = self._labels.all[number]
            # A small corpus does not show every pronoun in every use.
            agreement = ENCLITICS.get(piece) if at > len(split.proclitics) else None
            if agreement and (agreeing := with_agreement(tag, agreement)) != tag:
                tag, features = agreeing, inflection(agreeing)
            spellings = split.spellings() if at == len(split.proclitics) else [piece]
            article = "DET" in tag if "+" in tag else features.definiteness == "DEF"
            entry = self._lexicon.look_up(spellings, tag, article=article)
            bare = analyze(entry.form, tag).unvocalized
            morphology = Morphology(*features, entry.lemma, entry.gloss, entry.vocalized, bare)
            word.append(TaggedPiece(len(piece), tag, morphology, at == len(split.proclitics)))
        return tuple(word)
