"""Stage 2 by CAMeL Tools, whose analyses of whole words are cut up as the treebank cuts them."""

from collections.abc import Mapping, Sequence
from typing import Any

from arsrl.arabic import analyze, citation_form, reduced_tag
from arsrl.errors import MissingExtraError
from arsrl.text.clitics import Split, splits
from arsrl.text.lexicon import Lexicon
from arsrl.text.spelling import fold, kind, letters
from arsrl.text.tags import UNKNOWN_TAGS, family
from arsrl.text.words import Analysis, Word

_Morpheme = tuple[str, str]
"""Its vocalized form and its tag."""


class Camel:
    """CAMeL Tools' maximum-likelihood disambiguator for Modern Standard Arabic."""

    def __init__(self, lexicon: Lexicon, *, full_tags: bool) -> None:
        self._lexicon, self._full_tags = lexicon, full_tags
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
            return (self._piece(word, [("", UNKNOWN_TAGS[kind(word)])], word, None),)
        parts = (part.rpartition("/") for part in analysis["bw"].split("+") if part)
        morphemes = [(form.replace("(null)", ""), tag) for form, _, tag in parts]
        fitting = (split for split in splits(word) if _fits(split, morphemes))
        split = max(fitting, key=lambda split: len(split.pieces), default=Split((), word))
        start, end = len(split.proclitics), len(morphemes) - bool(split.enclitic)
        gloss = analysis.get("stemgloss", "").replace(";", "/").replace("NO_ANALYSIS", "")
        pieces = [
            self._piece(c, [m], m[0], None) for c, m in zip(word, morphemes[:start], strict=False)
        ]
        pieces.append(self._piece(split.stem, morphemes[start:end], analysis["lex"], gloss))
        pieces += [self._piece(split.enclitic, [m], m[0], None) for m in morphemes[end:]]
        return tuple(pieces)

    def _piece(
        self, spelling: str, morphemes: Sequence[_Morpheme], lemma: str, gloss: str | None
    ) -> Analysis:
        tag = "+".join(tag for _, tag in morphemes)
        if family(tag) == "verb":
            lemma = self._lexicon.verb_lemma(citation_form(lemma) or lemma)
        # Before a pronoun, the feminine ending is written ت.
        forms = (f.replace("ت", "ة") if t == "NSUFF_FEM_SG" else f for f, t in morphemes)
        vocalized = "".join(forms)
        morphology = analyze(vocalized or spelling, tag, lemma=lemma, gloss=gloss)
        return Analysis(len(spelling), tag if self._full_tags else reduced_tag(tag), morphology)


def _fits(split: Split, morphemes: Sequence[_Morpheme]) -> bool:
    """Tell whether the first and last morphemes are the clitics of `split`."""
    clitics = [
        (c, m, ("CC", "IN", "RP")) for c, m in zip(split.proclitics, morphemes, strict=False)
    ]
    if split.enclitic:
        clitics.append((split.enclitic, morphemes[-1], ("PRP", "WP", "RP")))
    return len(split.pieces) <= len(morphemes) and all(
        fold(letters(form)) == clitic and reduced_tag(tag).startswith(tags)
        for clitic, (form, tag), tags in clitics
    )
