"""A sentence's tree as flat lists, which is how feature templates read it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import compress

from arsrl.arabic import citation_form, reduced_tag
from arsrl.arabic.known_lemmas import NO_LEMMAS, KnownLemmas
from arsrl.errors import InputError
from arsrl.heads import head_child
from arsrl.network.layout import Floats
from arsrl.network.spans import Proposal
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Constituent, Sentence, Span

ROOT = 0
_OPENERS = ("PP", "SBAR", "WHPP")


@lru_cache(maxsize=1 << 15)
def _production(label: str, children: tuple[str, ...] = ()) -> str:
    return f"{label}→{','.join(children)}"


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
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.children: list[Sequence[int]] = []
        self.token_nodes: list[int] = []
        self.proposals: dict[int, dict[int, Proposal]] = {}
        """What a network says of each predicate's token and each node that it proposes."""
        self.vectors: Floats | None = None
        """An encoder's, for each token."""
        self._add(sentence.tree, ROOT, 0)
        if len(self.token_nodes) != len(tokens):
            raise self.fault("the tree does not cover each token once, in order.")
        self.heads = self.starts.copy()
        """Each node's head token."""
        self.content_heads = self.starts.copy()
        """Like `heads`, but past a preposition or complementiser to the head of what it opens."""
        self.kinds = self.labels.copy()
        """Each node's label, with the case of a noun phrase or the word that opens a phrase."""
        self.productions = list(map(_production, self.labels))
        self._describe_phrases()

    def span(self, node: int) -> Span:
        return self.starts[node], self.ends[node]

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
        labels, parents, ends, tokens = self.labels, self.parents, self.ends, self.token_nodes
        node = len(labels)
        children: list[int] = []
        labels.append(phrase.label)
        parents.append(parent)
        self.starts.append(len(tokens))
        ends.append(0)
        self.children.append(children)
        for child in phrase.children:
            if not isinstance(child, int):
                children.append(self._add(child, node, depth + 1))
            elif child == len(tokens) < len(self.tags):
                children.append(len(labels))
                tokens.append(len(labels))
                labels.append(self.tags[child])
                parents.append(node)
                self.starts.append(child)
                ends.append(child + 1)
                self.children.append(())
            else:
                raise self.fault("the tree does not cover each token once, in order.")
        if not children:
            raise self.fault(f"the tree has an empty {phrase.label}.")
        ends[node] = len(tokens)
        return node

    def _describe_phrases(self) -> None:
        language, labels, every = self.sentence.language, self.labels, self.children
        heads, contents, label_of = self.heads, self.content_heads, labels.__getitem__
        for node in reversed(list(compress(range(len(every)), every))):
            label, children = labels[node], every[node]
            below = tuple(map(label_of, children))
            self.productions[node] = _production(label, below)
            position = head_child(language, label, below)
            head = heads[node] = heads[children[position]]
            if label == "NP":
                is_pronoun = self.tags[head] in ("PRP", "PRP$")
                if detail := "PRP" if is_pronoun else self.morphology[head].case:
                    self.kinds[node] = f"NP:{detail}"
            elif label in _OPENERS:
                self.kinds[node] = f"{label}:{self.words[head] or self.tags[head]}"
                for later in range(position + 1, len(children)):
                    if every[children[later]]:
                        position = later
                        break
            contents[node] = contents[children[position]]

    @cached_property
    def highest(self) -> dict[Span, int]:
        """The highest node of each span, in preorder."""
        nodes: dict[Span, int] = {}
        for node, span in enumerate(zip(self.starts, self.ends, strict=True)):
            nodes.setdefault(span, node)
        return nodes
