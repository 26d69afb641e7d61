"""A sentence's tree as flat lists, which is how feature templates read it."""

from array import array
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

from arsrl._core import flat_tree
from arsrl.arabic import citation_form, reduced_tag
from arsrl.arabic.known_lemmas import NO_LEMMAS, KnownLemmas
from arsrl.errors import InputError
from arsrl.heads import head_child
from arsrl.network.layout import Floats
from arsrl.network.spans import Proposal
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Language, Sentence, Span

ROOT = 0
_OPENERS = ("PP", "SBAR", "WHPP")
_DETAILED = frozenset(["NP", *_OPENERS])


@cache
def _describer(language: Language) -> Callable[..., tuple[str, int, bool]]:
    @lru_cache(maxsize=1 << 15)
    def describe(label: str, *below: str) -> tuple[str, int, bool]:
        return f"{label}→{','.join(below)}", head_child(language, label, below), label in _OPENERS

    return describe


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
        self.morphology = [
            lemmas.respelled(token).morphology
            if token.morphology.lemma and self.is_arabic
            else token.morphology
            for token in tokens
        ]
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
        try:
            flat = flat_tree(sentence.tree, self.tags, _describer(sentence.language), MAX_DEPTH)
        except InputError as error:
            raise self.fault(str(error)) from None
        self.labels = flat["labels"]
        self.productions = flat["productions"]
        """`None` for a token."""
        self.parents, self.children = array("q", flat["parents"]), flat["children"]
        self.starts, self.ends = array("q", flat["starts"]), array("q", flat["ends"])
        self.token_nodes = flat["token_nodes"]
        self.heads = array("q", flat["heads"])
        """Each node's head token."""
        self.content_heads = array("q", flat["content_heads"])
        """Like `heads`, but past a preposition or complementiser to the head of what it opens."""
        self.kinds = self._kinds()
        """Each node's label, with the case of a noun phrase or the word that opens a phrase."""
        self.proposals: dict[int, dict[int, Proposal]] = {}
        """What a network says of each predicate's token and each node that it proposes."""
        self.vectors: Floats | None = None
        """An encoder's, for each token."""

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

    def _kinds(self) -> list[str]:
        kinds, tags = self.labels.copy(), self.tags
        for node, label in enumerate(self.labels):
            if label in _DETAILED:
                head = self.heads[node]
                if label != "NP":
                    kinds[node] = f"{label}:{self.words[head] or tags[head]}"
                elif tags[head] in ("PRP", "PRP$"):
                    kinds[node] = "NP:PRP"
                elif case := self.morphology[head].case:
                    kinds[node] = f"NP:{case}"
        return kinds

    @cached_property
    def highest(self) -> dict[Span, int]:
        """The highest node of each span, in preorder."""
        nodes: dict[Span, int] = {}
        for node, span in enumerate(zip(self.starts, self.ends, strict=True)):
            nodes.setdefault(span, node)
        return nodes
