"""The text stages of the shipped models. docs/language.md says what they learn from.

The span-labelled corpus has splits, verbs, voice and lemmas, but neither tags nor trees. A first
tagger and a first parser add those, bound by the labels, and the shipped stages learn from that.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import usage
from lexicon import WIKIPEDIA, Labelled, build_dictionary

import arsrl
from arsrl import starter
from arsrl.aliases import Progress
from arsrl.arabic import citation_form, spelling
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.tag_sets import converted
from arsrl.arabic.tags import family
from arsrl.arabic.verbal_nouns import skeleton
from arsrl.sentence import Constituent, Proposition, Sentence, Token
from arsrl.text import FrontEnd
from arsrl.text.choices import Known
from arsrl.text.dictionary import Dictionary
from arsrl.text.known import known_words
from arsrl.text.lexicon import Entry, commonest_first
from arsrl.text.parser import ArgumentSpan, Parser
from arsrl.text.tagger import Tagger
from arsrl.text.tagger_training import standalone_entries, train_tagger
from arsrl.text.words import Mark

PUD = "pud/ar_pud-ud-test.conllu"

_COPULAS = ("kAn", "lys", "'SbH", "SAr", "bAt", "Zl~", "zAl")
_LONGEST_SKELETON = 60
_WEIGHT_STEP = 4
"""Half of what one update of the perceptron adds."""
_PARSER_BEAM = 4
"""Half of that in training. The spans settle most of a tree, and parsing takes half the time."""
_PARSER_WEIGHTS = 1 << 22
"""Half of what a corpus so large would get, to keep the model small."""


def build_stages(
    sources: Path, corpus: Sequence[Sentence], skeletons: Path, progress: Progress | None = None
) -> FrontEnd:
    """Build both stages. The `skeletons` teach only the parser that analyzes the corpus."""

    def step(name: str) -> Callable[[float], object] | None:
        return progress and (lambda done: progress(name, done))

    invented = starter.sentences("train")
    pud = [converted(sentence.tokens, full=True) for sentence in arsrl.read(sources / PUD)]
    gold = [sentence.tokens for sentence in invented]
    labelled = labelled_words(corpus, [gold, pud])
    dictionary = build_dictionary(sources, usage.count(sources / WIKIPEDIA), labelled)
    dictionary = dictionary.with_entries(commonest_first(chain(*map(standalone_entries, gold))))

    first = train_tagger([*gold, *pud], dictionary=dictionary, progress=step("first tagger"))
    tagged = tagged_by_labels(corpus, first)
    tagger = train_tagger(
        [*gold, *(sentence.tokens for sentence in tagged)],
        dictionary=with_corpus_lemmas(dictionary, tagged),
        quick=True,
        progress=step("tagger"),
    )

    trees = [(s.tokens, s.tree) for s in invented if s.tree]
    masked = [s for s in arsrl.read(skeletons) if 1 < len(s.tokens) <= _LONGEST_SKELETON]
    examples = [*trees, *((s.tokens, s.tree) for s in masked if s.tree)]
    teacher = Parser.train(examples, quick=True, progress=step("first parser"))
    parser = Parser.train(
        [*trees, *parsed(tagged, teacher)],
        quick=True,
        most_weights=_PARSER_WEIGHTS,
        progress=step("parser"),
    )
    parser = Parser(parser.settings | {"beam": _PARSER_BEAM}, parser.core.weights())
    return coarsened(FrontEnd(tagger, parser, full_tags=True))


def coarsened(stages: FrontEnd) -> FrontEnd:
    """Round the weights, so that they compress better."""
    settings, arrays = stages.to_parts()
    for name in ("tagger.weights", "parser.weights"):
        arrays[name] = (arrays[name] + _WEIGHT_STEP // 2) // _WEIGHT_STEP * _WEIGHT_STEP
    return FrontEnd.from_parts(settings, arrays)


def labelled_words(
    corpus: Sequence[Sentence], treebanks: Sequence[Sequence[Sequence[Token]]]
) -> Labelled:
    entries = [
        e for bank in treebanks for e in commonest_first(chain(*map(standalone_entries, bank)))
    ]
    verbs = Counter(
        skeleton(lemma)
        for sentence in corpus
        for proposition in sentence.propositions
        if proposition.kind == "verb" and (lemma := _lemma(proposition))
    )
    nouns: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in corpus:
        words = _words(sentence, {})
        for proposition in sentence.propositions:
            word, lemma = words.get(proposition.predicate), _lemma(proposition)
            if proposition.kind == "noun" and word and lemma:
                split = word.splits[0]
                form = split.spellings()[-1 if split.enclitic else 0]
                nouns[spelling.without_article(form)][lemma] += 1
    return Labelled(entries, verbs, {n: own.most_common(1)[0][0] for n, own in nouns.items()})


def _lemma(proposition: Proposition) -> str | None:
    return citation_form(proposition.lemma or "")


def _words(sentence: Sentence, marks: dict[int, Mark]) -> dict[int, Known]:
    """Find the written words, by the index of their stems."""
    found, first = {}, 0
    for word in known_words(sentence.tokens, marks):
        found[first + len(word.splits[0].proclitics)] = word
        first += len(word.splits[0].pieces)
    return found


def tagged_by_labels(corpus: Sequence[Sentence], tagger: Tagger) -> list[Sentence]:
    """Tag the corpus so that each tag agrees with the predicates and roles."""
    sentences = []
    for sentence in corpus:
        marks: dict[int, Mark] = dict.fromkeys(range(len(sentence.tokens)), "no verb")
        for p in sentence.propositions:
            marks[p.predicate] = "noun" if p.kind == "noun" else p.voice or "verb"
        lemmas = {p.predicate: _lemma(p) for p in sentence.propositions if p.kind == "verb"}
        cases = dict(chain(*map(_cases, sentence.propositions)))
        words = _words(sentence, marks).items()
        sentences.append([w._replace(lemma=lemmas.get(n), case=cases.get(n)) for n, w in words])
    found = []
    for sentence, words in zip(corpus, tagger.analyze(sentences, None), strict=True):
        pairs = zip(sentence.tokens, chain(*words), strict=True)
        tokens = (replace(token, tag=own.tag, morphology=own.morphology) for token, own in pairs)
        found.append(replace(sentence, tokens=tuple(tokens)))
    return found


def _cases(proposition: Proposition) -> Iterator[tuple[int, str]]:
    """Yield the first tokens of the arguments whose role tells their case, if they have one."""
    roles = {argument.role for argument in proposition.arguments}
    cases = {"ARGM-TMP": "ACC", "ARGM-MNR": "ACC"}
    if proposition.voice == "passive" or skeleton(_lemma(proposition) or "") in _COPULAS:
        cases |= {"ARG1": "NOM", "ARG2": "ACC"} if "ARG1" in roles else {}
    elif "ARG0" in roles:
        cases |= {"ARG0": "NOM", "ARG1": "ACC", "ARG2": "ACC"}
    for argument in proposition.arguments:
        start = argument.spans[0][0] if argument.spans else 0
        if proposition.kind == "noun":
            if start == proposition.predicate + 1 and argument.role in ("ARG0", "ARG1"):
                yield start, "GEN"
        elif start > proposition.predicate and argument.role in cases:
            yield start, cases[argument.role]


def with_corpus_lemmas(dictionary: Dictionary, tagged: Sequence[Sentence]) -> Dictionary:
    """List the lemmas that the corpus gives to verb forms, where they are in doubt."""
    entries = []
    for sentence in tagged:
        for proposition in sentence.propositions:
            token, lemma = sentence.tokens[proposition.predicate], _lemma(proposition)
            tag, form = token.tag or "", bare_arabic(token.morphology.unvocalized or "")
            if lemma and form and family(tag) == "verb":
                stem = dictionary.stems(form).get(form)
                analyses = sorted(stem.analyses if stem else (), key=lambda own: -own.weight)
                lemmas = [a.lemma for a in analyses if any(c.tag == tag for c in a.inflected.cells)]
                right = [own for own in lemmas if skeleton(own) == skeleton(lemma)]
                if right and len(set(lemmas)) > 1:
                    entries.append(Entry(form, tag, right[0], None, None))
                elif not any(own.inflected.family == "verb" for own in analyses):
                    known = dictionary.tables.verbs.get(skeleton(lemma), lemma)
                    entries.append(Entry(form, tag, known, None, None))
    return dictionary.with_entries(commonest_first(entries))


def parsed(tagged: Sequence[Sentence], parser: Parser) -> list[tuple[Sequence[Token], Constituent]]:
    tokens = [sentence.tokens for sentence in tagged]
    trees = parser.parse(tokens, around=[list(_nested_spans(sentence)) for sentence in tagged])
    return [pair for pair in zip(tokens, trees, strict=True) if len(pair[0]) > 1]


def _nested_spans(sentence: Sentence) -> Iterator[ArgumentSpan]:
    """Yield the arguments' spans, without any that crosses an earlier one."""
    kept: list[tuple[int, int]] = []
    for proposition in sentence.propositions:
        for start, end in (span for argument in proposition.arguments for span in argument.spans):
            if not any(start < a < end < b or a < start < b < end for a, b in kept):
                kept.append((start, end))
                yield ArgumentSpan(start, end, proposition.predicate)
