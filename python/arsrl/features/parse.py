"""A sentence's tree as flat lists, which is how feature templates read it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from arsrl.arabic import citation_form, reduced_tag
from arsrl.arabic.known_lemmas import NO_LEMMAS, KnownLemmas
from arsrl.errors import InputError
from arsrl.heads import head_child
from arsrl.network.layout import Floats
from arsrl.network.spans import Proposal
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Constituent, Sentence, Span

ROOT = 0
_OPENERS = ("PP", "SBAR", "WHPP")


class Siblings(NamedTuple):
    """The node on each side of each node."""

    left: list[int | None]
    right: list[int | None]


class Parse:
    """Nodes are numbered in preorder from `ROOT`. A token's label is its reduced tag."""

    def __init__(
        self, sentence: Sentence, *, given: bool = True, lemmas: KnownLemmas = NO_LEMMAS
    ) -> None:
        """If the sentence's predicates are `given`, their tokens gain their lemmas.

        Arabic verbs and predicates are seen as the `lemmas` that a model knows, however spelled.
        """
        self.sentence, self.known_lemmas = sentence, lemmas
        tokens = sentence.tokens
        if sentence.tree is None:
            raise self.fault(
                "this sentence has no tree.\nGive trees with --trees, or use a model that was "
                "trained with --pipeline."
            )
        if len(tokens) > MAX_TOKENS:
            raise self.fault(f"a sentence may have at most {MAX_TOKENS:,} tokens.")
        self.is_arabic = sentence.language == "ar"
        respelled = map(lemmas.respelled, tokens) if self.is_arabic else tokens
        self.morphology = [token.morphology for token in respelled]
        self.full_tags = [token.tag or "X" for token in tokens]
        self.tags = list(map(reduced_tag, self.full_tags))
        self.words = [
            (token.morphology.unvocalized or token.word)
            if self.is_arabic
            else token.word and token.word.lower()
            for token in tokens
        ]
        """Unvocalized Buckwalter, or lower case for English. `None` where masked."""
        for proposition in sentence.propositions if given else ():
            at = proposition.predicate
            if not 0 <= at < len(tokens):
                raise self.fault(f"predicate {at} is not one of the {len(tokens)} tokens.")
            if proposition.lemma and not self.morphology[at].lemma:
                lemma = self.lemma(at, proposition.lemma)
                self.morphology[at] = self.morphology[at]._replace(lemma=lemma)
        self.labels: list[str] = []
        self.parents: list[int] = []
        self.spans: list[Span] = []
        self.children: list[list[int]] = []
        self.token_nodes: list[int] = []
        self._productions: dict[int, str] = {}
        self.proposals: dict[int, dict[int, Proposal]] = {}
        """What a network says of each predicate's token and each node that it proposes."""
        self.vectors: Floats | None = None
        """An encoder's, for each token."""
        self._add(sentence.tree, ROOT, 0)
        if len(self.token_nodes) != len(tokens):
            raise self.fault("the tree does not cover each token once, in order.")

    def propose(self, proposals: Iterable[Proposal], vectors: Floats | None) -> None:
        self.vectors = vectors
        for proposal in proposals:
            if (node := self.highest.get(proposal.span)) is not None:
                self.proposals.setdefault(proposal.predicate, {})[node] = proposal

    def lemma(self, token: int, given: str | None) -> str | None:
        """Spell a predicate's lemma as features see it. With none, its word stands in."""
        lemma = given or self.morphology[token].lemma
        if not self.is_arabic:
            return lemma.lower() if lemma else self.words[token]
        spelling = citation_form(lemma) if lemma else self.words[token]
        return spelling and self.known_lemmas.find(spelling)

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.sentence.source}: {cause}" if self.sentence.source else cause)

    def _add(self, phrase: Constituent, parent: int, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise self.fault(f"a tree may be nested at most {MAX_DEPTH} deep.")
        labels, parents, spans, tokens = self.labels, self.parents, self.spans, self.token_nodes
        node, start = len(labels), len(tokens)
        children: list[int] = []
        labels.append(phrase.label)
        parents.append(parent)
        spans.append((0, 0))
        self.children.append(children)
        for child in phrase.children:
            if not isinstance(child, int):
                children.append(self._add(child, node, depth + 1))
            elif child == len(tokens) < len(self.tags):
                children.append(len(labels))
                tokens.append(len(labels))
                labels.append(self.tags[child])
                parents.append(node)
                spans.append((child, child + 1))
                self.children.append([])
            else:
                raise self.fault("the tree does not cover each token once, in order.")
        if not children:
            raise self.fault(f"the tree has an empty {phrase.label}.")
        spans[node] = (start, len(tokens))
        return node

    @cached_property
    def highest(self) -> dict[Span, int]:
        """The highest node of each span, in preorder."""
        nodes: dict[Span, int] = {}
        for node, span in enumerate(self.spans):
            nodes.setdefault(span, node)
        return nodes

    @cached_property
    def child_labels(self) -> list[tuple[str, ...]]:
        label = self.labels.__getitem__
        return [tuple(map(label, below)) if below else () for below in self.children]

    def production(self, node: int) -> str:
        if node not in self._productions:
            self._productions[node] = f"{self.labels[node]}→{','.join(self.child_labels[node])}"
        return self._productions[node]

    @cached_property
    def _heads(self) -> tuple[list[int], list[int]]:
        heads = [start for start, _ in self.spans]
        contents = heads.copy()
        language, labels, child_labels = self.sentence.language, self.labels, self.child_labels
        for node in reversed(range(len(heads))):
            if children := self.children[node]:
                position = head_child(language, labels[node], child_labels[node])
                heads[node] = heads[children[position]]
                if labels[node] in _OPENERS:
                    after = range(position + 1, len(children))
                    position = next((p for p in after if self.children[children[p]]), position)
                contents[node] = contents[children[position]]
        return heads, contents

    @property
    def heads(self) -> list[int]:
        """Each node's head token."""
        return self._heads[0]

    @property
    def content_heads(self) -> list[int]:
        """Like `heads`, but past a preposition or complementiser to the head of what it opens."""
        return self._heads[1]

    @cached_property
    def siblings(self) -> Siblings:
        left: list[int | None] = [None] * len(self.labels)
        right = left.copy()
        for children in self.children:
            for index in range(1, len(children)):
                left[children[index]] = children[index - 1]
                right[children[index - 1]] = children[index]
        return Siblings(left, right)

    @cached_property
    def kinds(self) -> list[str]:
        """Each node's label, with the case of a noun phrase or the word that opens a phrase."""
        kinds = self.labels.copy()
        for node, (label, head) in enumerate(zip(self.labels, self.heads, strict=True)):
            if label == "NP":
                pronoun = self.tags[head] in ("PRP", "PRP$")
                if detail := "PRP" if pronoun else self.morphology[head].case:
                    kinds[node] = f"NP:{detail}"
            elif label in _OPENERS:
                kinds[node] = f"{label}:{self.words[head] or self.tags[head]}"
        return kinds
