"""Training the stages from several corpora, each stage on the sentences that have its layer.

A stage that learns only from gold input trusts it too much. So it also gets a copy with the
mistakes of the stage before, made by jackknifing: each fold is redone by a model of the others.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from arsrl.aliases import Progress
from arsrl.arabic import citation_form
from arsrl.arabic.known_lemmas import KnownLemmas
from arsrl.arabic.tag_sets import converted, has_full_tags
from arsrl.arabic.tags import family
from arsrl.errors import InputError
from arsrl.sentence import Sentence
from arsrl.text.dictionary import Dictionary
from arsrl.text.known import as_printed
from arsrl.text.lexicon import commonest_first
from arsrl.text.parser import Parser
from arsrl.text.tagger import Tagger
from arsrl.text.tagger_training import standalone_entries, train_tagger
from arsrl.text.words import in_arabic

_FOLDS = 3
_FEWEST_TO_JACKKNIFE = 30


class Training:
    """The tagged sentences of some corpora, brought to one tag set."""

    def __init__(
        self,
        sentences: Iterable[Sentence],
        threads: int | None,
        progress: Progress | None,
        dictionary: Dictionary | None = None,
    ) -> None:
        self._threads, self._progress = threads, progress
        tagged = [in_arabic(s) for s in sentences if s.tokens and all(t.tag for t in s.tokens)]
        if not any(map(_has_words, tagged)):
            raise InputError(
                "No training sentence has both words and tags, so there is nothing to teach the"
                " tagger.\nAdd a corpus that has them, such as a CoNLL-U treebank or the starter."
            )
        if not any(map(_has_tree, tagged)):
            raise InputError(
                "No training sentence has both tags and a tree, so there is nothing to teach the"
                " parser.\nAdd a constituency treebank; its words may be masked."
            )
        full = [has_full_tags(s.tokens) for s in tagged if _has_tree(s)]
        self.full_tags = 2 * sum(full) > len(full)
        self._dictionary = dictionary if self.full_tags else None
        lemmas = KnownLemmas.of(tagged)
        tagged = [
            replace(
                s, tokens=tuple(map(lemmas.respelled, converted(s.tokens, full=self.full_tags)))
            )
            for s in tagged
        ]
        self._trees = list(filter(_has_tree, tagged))
        self._only_words = [s.tokens for s in tagged if _has_words(s) and not _has_tree(s)]
        verbs = Counter(
            lemmas.find(lemma)
            for s in tagged
            for p in s.propositions
            if (lemma := citation_form(p.lemma or ""))
            and family(s.tokens[p.predicate].tag) == "verb"
        )
        self._verbs = [lemma for lemma, _ in verbs.most_common()]
        self._retagged = self._retag()

    def tagger(self) -> Tagger:
        return self._tagger(self._trees, "tagger", quick=False)

    def parser(self) -> Parser:
        return self._parser([*self._trees, *self._retagged.values()], "parser", quick=False)

    def reparsed(self) -> list[Sentence]:
        """Return the sentences that have roles, with the tags and trees that new text would get."""
        found = {}
        wanted = [at for at, sentence in enumerate(self._trees) if sentence.propositions]
        for fold, others, name in self._folds(wanted):
            parser = self._parser(others, f"parser, {name}", quick=True)
            sentences = [self._retagged.get(at, self._trees[at]) for at in fold]
            trees = parser.parse([sentence.tokens for sentence in sentences], self._threads)
            for at, sentence, tree in zip(fold, sentences, trees, strict=True):
                found[at] = replace(sentence, tree=tree)
        return [found[at] for at in sorted(found)]

    def _retag(self) -> dict[int, Sentence]:
        found = {}
        wanted = [at for at, sentence in enumerate(self._trees) if _has_words(sentence)]
        for fold, others, name in self._folds(wanted):
            tagger = self._tagger(others, f"tagger, {name}", quick=True)
            given = [as_printed(self._trees[at].tokens) for at in fold]
            for at, tokens in zip(fold, tagger.retag(given, self._threads), strict=True):
                pairs = zip(tokens, self._trees[at].tokens, strict=True)
                tokens = tuple(replace(token, word=own.word) for token, own in pairs)
                found[at] = replace(self._trees[at], tokens=tokens)
        return found

    def _folds(self, wanted: Sequence[int]) -> Iterator[tuple[Sequence[int], list[Sentence], str]]:
        """Yield each fold of the `wanted` trees, all the other trees, and a name for progress."""
        for number in range(_FOLDS if len(wanted) >= _FEWEST_TO_JACKKNIFE else 0):
            fold = wanted[number::_FOLDS]
            hidden = set(fold)
            others = [sentence for at, sentence in enumerate(self._trees) if at not in hidden]
            yield fold, others, f"fold {number + 1} of {_FOLDS}"

    def _tagger(self, trees: Iterable[Sentence], step: str, *, quick: bool) -> Tagger:
        sentences = [*(s.tokens for s in trees if _has_words(s)), *self._only_words]
        entries = (entry for tokens in sentences for entry in standalone_entries(tokens))
        return train_tagger(
            sentences,
            self._verbs,
            self._dictionary and self._dictionary.with_entries(commonest_first(entries)),
            quick=quick,
            threads=self._threads,
            progress=self._reporter(step),
        )

    def _parser(self, trees: Iterable[Sentence], step: str, *, quick: bool) -> Parser:
        examples = [(sentence.tokens, sentence.tree) for sentence in trees if sentence.tree]
        return Parser.train(
            examples,
            quick=quick,
            threads=self._threads,
            progress=self._reporter(step),
        )

    def _reporter(self, step: str) -> Callable[[float], object] | None:
        progress = self._progress
        return progress and (lambda done: progress(step, done))


def _has_words(sentence: Sentence) -> bool:
    return all(token.word for token in sentence.tokens)


def _has_tree(sentence: Sentence) -> bool:
    return sentence.tree is not None and len(sentence.tokens) > 1
