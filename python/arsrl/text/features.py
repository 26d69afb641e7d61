"""What the tagger sees of a word, for each way to split it.

Features are words in a string, which the core hashes. A saved model needs them to stay the same.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic import spelling
from arsrl.arabic.clitics import Split, splits
from arsrl.arabic.closed_classes import FUNCTION_WORDS, GROUPS
from arsrl.arabic.spelling import fold, kind, without_article
from arsrl.text.lexicon import TaggerLexicon

ANCHORS = 4
"""How many of a piece's features, the first, the core also joins with the tags before it."""

_ENDING = re.compile("(?<=..)(?:ية|ة|ات|ون|ين|ان|وا|اء|[اتيى])$")
_CONSONANT = re.compile("[^اويىة]")
_PLAIN_ENCLITICS = ("ها", "هم", "هما", "هن", "كم")
_EVIDENCE = {"seen": 3, "listed": 3, "related": 2, "new": 0}
_LONGEST = 12
_CACHED = 1 << 13


class Stem(NamedTuple):
    """What can be said of a split's stem out of context."""

    shape: str
    """Its article and ending, or the word itself if it is a function word."""
    guess: str
    """Its likeliest part of speech."""
    pattern: str
    features: str
    evidence: float
    """How well the lexicon supports the split."""


class Neighbour(NamedTuple):
    """What a word shows to those around it."""

    word: str
    opening: str
    """Its likeliest first piece, in outline."""
    closing: str
    """Its likeliest stem, in outline."""
    likeliest: Split | None = None


_EDGE = Neighbour("edge", "edge", "edge")


@lru_cache(maxsize=_CACHED)
def stem_place(split: Split) -> str:
    """Name the choice of tags for a stem: a function word has its own."""
    listed = (form for form in split.spellings() if form in FUNCTION_WORDS)
    return next(listed, kind(split.stem))


def _has_function_word(split: Split) -> bool:
    tags = FUNCTION_WORDS.get(stem_place(split), ())
    takes_pronouns = not {"PREP", "SUB_CONJ", "PSEUDO_VERB"}.isdisjoint(tags)
    return takes_pronouns if split.enclitic else bool(tags)


class Describer:
    """Gives each piece of each split the `choices` of its place, and its features."""

    def __init__(self, lexicon: TaggerLexicon, choices: Mapping[str, int]) -> None:
        self._lexicon, self._choices = lexicon, choices
        self._stem = lru_cache(_CACHED)(self._describe_stem)
        self.options = lru_cache(_CACHED)(self._find_options)
        self._neighbour = lru_cache(_CACHED)(self._describe_neighbour)

    def __call__(self, words: Sequence[tuple[Split, ...]]) -> list[list[list[tuple[int, str]]]]:
        around = [_EDGE, *map(self._neighbour, words), _EDGE, _EDGE]
        described = []
        verb, distance = "none", 0
        for at, word in enumerate(words):
            before, this, after, later = around[at : at + 4]
            context = (
                f"-w={before.word} +w={after.word} -c={before.closing} +o={after.opening} "
                f"+c={after.closing} +oo={after.opening},{later.opening} "
                f"verb={verb},{distance} "
                f"d={distance},{this.opening},{after.opening},{later.opening}"
            )
            is_verb = this.closing.startswith(("PV", "IV", "VB"))
            verb, distance = (this.word, 0) if is_verb else (verb, min(distance + 1, 4))
            described.append([self._pieces(s, before, this, after, context) for s in word])
        return described

    def _find_options(self, word: str) -> tuple[Split, ...]:
        """List the splits of `word`. A function word is never passed over for an unknown stem."""
        found = splits(word)
        if any(map(_has_function_word, found)):
            return tuple(split for split in found if self._stem(split).evidence > 1)
        return found

    def _pieces(
        self, split: Split, before: Neighbour, this: Neighbour, after: Neighbour, context: str
    ) -> list[tuple[int, str]]:
        shape, guess, pattern, features, _ = self._stem(split)
        choices, pieces = self._choices, []
        for clitic in split.proclitics:
            own = f"{clitic}+ {clitic}+s={shape} {clitic}+g={guess} {clitic}+w={this.word}"
            pieces.append((choices[clitic + "+"], f"{own} {clitic}+-w={before.word}"))
        last = split.proclitics[-1] if split.proclitics else before.word
        following = split.enclitic or after.opening
        stem = (
            f"s={shape} g+={guess},{following} {features} {context} s+={shape},{following} "
            f"-s={last},{shape} -p={last},{pattern} w+={this.word},{following} "
            f"-w={last},{this.word} s+c={shape},{after.closing}"
        )
        stem += f" likeliest={split == this.likeliest}"
        pieces.append((choices[stem_place(split)], stem))
        if clitic := split.enclitic:
            own = f"+{clitic} +{clitic}g={guess} +{clitic}s={shape} +w={this.word} +h={split.stem}"
            own += f" +n={len(clitic)} +g={guess} +s={shape}"
            pieces.append((choices["+" + clitic], own))
        return pieces

    def _describe_neighbour(self, word: tuple[Split, ...]) -> Neighbour:
        best = max(word, key=lambda split: self._stem(split).evidence)
        stem = self._stem(best)
        closing = f"{stem.guess},{stem.shape}"
        opening = f"{stem.guess},{best.stem.startswith('ال')}"
        if best.proclitics:
            opening = "CONJ,False" if best.proclitics[0] in "وف" else "PREP,False"
        return Neighbour(fold("".join(best.pieces)), opening, closing, best)

    def _describe_stem(self, split: Split) -> Stem:
        spellings = split.spellings()
        clitics = f"{''.join(split.proclitics)}_{bool(split.enclitic)}"
        if (of := kind(split.stem)) != "arabic":
            shape = split.stem if of == "symbol" else f"{of}{min(len(split.stem), 5)}"
            return Stem(shape, of, of, f"stem {of}", 0)
        known = [(form, self._lexicon.parts_of_speech(form)) for form in spellings]
        form, seen = next((k for k in known if k[1] or k[0] in FUNCTION_WORDS), known[0])
        bare = without_article(form)
        article, length = bare != form, min(len(bare), _LONGEST)
        closed = FUNCTION_WORDS.get(form, ())
        groups = GROUPS.get(bare, ())
        related = {
            f"{how},{name}": name for s in spellings for how, name, _ in self._lexicon.relatives(s)
        }
        ending = match[0] if (match := _ENDING.search(bare)) else ""
        shape = form if closed else f"{article:d}{ending}"
        pattern = f"{article:d}{spelling.pattern(bare)}"
        vowels = _CONSONANT.sub("C", bare[1:_LONGEST])
        kinds = [name.removeprefix("listed-").replace("verb", "PV") for name in related.values()]
        guess = next(iter((*seen, *closed, *groups, *kinds)), f"?{form[0] in 'يت':d}")
        status = (
            "seen" if seen else "listed" if closed or groups else "related" if related else "new"
        )
        # The first two are among a piece's `ANCHORS`.
        features = [
            f"g={guess},{article:d}",
            f"t={article:d},{bare.endswith(('ة', 'ات')):d},{bare.endswith(('ي', 'ية')):d}",
            f"stem w={fold(form)} f={form} b={fold(bare)} n={article:d}{length} p={pattern}",
            f"v={bare[0]}{vowels} V={article:d}{vowels} ae={article:d}{bare[0]},{ending}",
            f"ane={article:d}{bare[0]},{length},{ending}",
            *(f"a={article:d}{bare[:n]} z={bare[-n:]}" for n in (1, 2, 3)),
            f"c={clitics} cs={clitics},{shape} ck={clitics},{status} cn={clitics},{length}",
            f"ca={clitics},{form[0]} caa={clitics},{form[:2]} cv={clitics},{vowels}",
            f"unsplit={not split.enclitic and form.endswith(_PLAIN_ENCLITICS):d},{status}",
            f"ez={split.enclitic},{split.stem[-1]} ek={split.enclitic},{status}",
            f"k={','.join(sorted(seen))} K={status},{','.join(sorted(set(kinds)))}",
            *(f"seen={name}" for name in seen),
            *(f"closed={name}" for name in closed),
            *(f"group={name} ga={name},{article:d}" for name in groups),
            *(
                f"R={how.partition(',')[0]},{of},{bool(seen):d}"
                for how, of in zip(related, kinds, strict=True)
            ),
            *(f"r={how} rs={how},{bool(seen):d}" for how in related),
        ]
        evidence = _EVIDENCE[status] - len(split.pieces) / 4
        if status == "new" and article:
            evidence += 1
        elif (
            status == "related" and len(bare) < 3
        ):  # Two letters are related to something by chance.
            evidence -= 2
        return Stem(shape, guess, pattern, " ".join(features), evidence)
