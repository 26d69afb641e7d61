"""Check negation, voice and tense against the human labels of PUD and of PADT's development file.

    python benchmarks/negation.py DATA [--model NAME] [--treebank PUD] [--mistakes]

The gold values come from the treebanks' own columns, and are compared on their finite verbs:

- Negated: the verb has a dependent with `Polarity=Neg` or the relation `neg`, or is the copula
  next to such a word, or is ليس. Both treebanks mark some cases of ما زال, "still", as they mark
  negation. Those verbs, and the ones whose auxiliary they are, count as not negated.
- Voice: `Voice`.
- Tense: PUD's `Tense`. In PADT, a perfect or a jussive with `neg` is past, an imperfect with the
  dependent س, سوف or لن is future, and any other is present. Both label the single word, so verbs
  with an auxiliary are left out, as are ليس and زال, whose forms are not their tenses.

PADT has no raw text, so its tokens are joined as they are written, without their vowels.
"""

import argparse
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import conllu
from measuring import report

import arsrl
from arsrl import Proposition, Sentence
from arsrl.arabic.spelling import letters
from arsrl.grammar import described
from arsrl.words import Script, spelled

TREEBANKS = {
    "PUD": "ud-arabic-pud/ar_pud-ud-test.conllu",
    "PADT": "ud-arabic-padt/ar-ud-dev.conllu",
}
STILL = ("زال", "برح", "فتئ", "انفك")
TENSES = {"Past": "past", "Pres": "present", "Fut": "future"}
VOICES = {"Act": "active", "Pass": "passive"}


class Gold(NamedTuple):
    negated: bool
    voice: str | None
    tense: str | None


def gold_verbs(tree: conllu.TokenList) -> dict[int, Gold]:
    words = [
        {**word, "feats": word["feats"] or {}, "lemma": letters(word["lemma"])}
        for word in tree
        if isinstance(word["id"], int)
    ]
    verbs = {}
    for at, word in enumerate(words):
        features, lemma = word["feats"], word["lemma"]
        if word["upos"] not in ("VERB", "AUX") or "Aspect" not in features:
            continue
        below = [other for other in words if other["head"] == word["id"]]
        is_helper = word["deprel"] in ("cop", "aux")
        marks = below + [words[at - 1]] * (is_helper and at > 0)
        has_mark = any(w["deprel"] == "neg" or w["feats"].get("Polarity") == "Neg" for w in marks)
        helpers = [w for w in below if w["deprel"] in ("aux", "cop") and "Aspect" in w["feats"]]
        is_still = any(other["lemma"] in STILL for other in [word, *helpers])
        tense = TENSES.get(features.get("Tense", ""))
        if tense is None and features.get("Mood") != "Imp":
            is_past = features["Aspect"] == "Perf" or (features.get("Mood") == "Jus" and has_mark)
            is_future = any(other["lemma"] in ("س", "سوف", "لن") for other in marks)
            tense = "past" if is_past else "future" if is_future else "present"
        head = words[word["head"] - 1]
        has_auxiliary = helpers or (word["head"] and head["lemma"] in ("كان", "ظل", *STILL))
        verbs[at] = Gold(
            (has_mark or lemma == "ليس") and not is_still,
            VOICES.get(features.get("Voice", "")),
            None if has_auxiliary or is_still or lemma == "ليس" else tense,
        )
    return verbs


def as_typed(sentence: Sentence) -> tuple[str, list[int]]:
    """Return the text, and the place in it of the middle of each token."""
    if sentence.text and all(token.offsets for token in sentence.tokens):
        return sentence.text, [sum(token.offsets) // 2 for token in sentence.tokens]
    text, middles = "", []
    for word in spelled(replace(sentence, text=None), Script.ARABIC):
        piece = letters(word.text)
        text += " " * (bool(text) and not word.joined) + piece
        middles.append(len(text) - (len(piece) + 1) // 2)
    return text, middles


def from_text(labeler: arsrl.Labeler, corpus: list[Sentence]) -> Iterator[dict[int, Proposition]]:
    typed = list(map(as_typed, corpus))
    labelled = labeler.label_text([text for text, _ in typed], one_per_line=True)
    for (_, middles), sentence in zip(typed, labelled, strict=True):
        covering = {
            place: found
            for found in sentence.propositions
            for place in range(*sentence.tokens[found.predicate].offsets)
        }
        yield {at: covering[place] for at, place in enumerate(middles) if place in covering}


def by_token(corpus: Iterable[Sentence]) -> Iterator[dict[int, Proposition]]:
    return ({found.predicate: found for found in sentence.propositions} for sentence in corpus)


def score(
    title: str,
    corpus: list[Sentence],
    gold: list[dict[int, Gold]],
    predicted: Iterable[dict[int, Proposition]],
    *,
    mistakes: bool,
) -> None:
    right, total, lost = Counter[str](), Counter[str](), 0
    for sentence, verbs, propositions in zip(corpus, gold, predicted, strict=True):
        for at, wanted in verbs.items():
            if (found := propositions.get(at)) is None:
                lost += wanted.negated
                continue
            checks = {"negated" if wanted.negated else "others": found.negated == wanted.negated}
            if wanted.voice:
                checks[wanted.voice] = found.voice == wanted.voice
            if wanted.tense:
                checks["tense"] = found.tense == wanted.tense
            total.update(checks.keys())
            right.update(name for name, holds in checks.items() if holds)
            if mistakes and (wrong := [name for name, holds in checks.items() if not holds]):
                words = [token.word for token in sentence.tokens]
                print(wrong, *words[max(at - 6, 0) : at], f"[{words[at]}]", *words[at + 1 : at + 4])

    def share(count: int, name: str) -> str:
        return f"{count / max(total[name], 1):6.1%} ({count:,} of {total[name]:,})"

    print(title)
    false = total["others"] - right["others"]
    holds = right["negated"] >= 0.95 * total["negated"]
    report("  negated verbs marked negated", share(right["negated"], "negated"), holds, "95%")
    holds = false < 0.01 * total["others"]
    report("  other verbs marked negated", share(false, "others"), holds, "under 1%")
    report("  negated verbs that are no predicate, and so no event", f"{lost:6}")
    for name in ("active", "passive", "tense"):
        report(f"  {name} right", share(right[name], name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="starter", help="or none, for the rules alone")
    parser.add_argument("--treebank", choices=TREEBANKS, action="append")
    parser.add_argument("--mistakes", action="store_true", help="print each in its context")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    labeler = None if options.model == "none" else arsrl.load(options.model)
    for name in options.treebank or TREEBANKS:
        path = options.data / TREEBANKS[name]
        corpus = list(arsrl.read(path))
        gold = list(map(gold_verbs, conllu.parse(path.read_text("utf-8"))))
        marked = (
            replace(sentence, propositions=tuple(map(Proposition, verbs)))
            for sentence, verbs in zip(corpus, gold, strict=True)
        )
        runs = {"the rules alone, on gold tags": by_token(map(described, marked))}
        if labeler:
            runs["the model, from gold tokens and tags"] = by_token(labeler.label(corpus))
            runs["the model, from raw text"] = from_text(labeler, corpus)
        for title, predicted in runs.items():
            score(f"{name}: {title}", corpus, gold, predicted, mistakes=options.mistakes)


if __name__ == "__main__":
    main()
