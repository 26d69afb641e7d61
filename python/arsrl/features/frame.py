"""A predicate with the nodes that may be its arguments."""

from collections.abc import Sequence

from arsrl.features.parse import ROOT, Parse
from arsrl.features.tables import Tables
from arsrl.heads import VERBS
from arsrl.network.spans import Proposal
from arsrl.sentence import Kind, Span

_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "’s")
_BE_AND_GET = frozenset([*_BE, "get", "gets", "got", "gotten", "getting"])
CLAUSES = ("S", "SQ", "SINV")


class Frame:
    """The unit of feature extraction: each of its `candidates` becomes one example.

    Beyond the parse it holds only what a labeler has found out for itself, so no template can read
    a gold role or sense.
    """

    def __init__(
        self,
        parse: Parse,
        predicate: int,
        lemma: str | None,
        candidates: Sequence[int] = (),
        *,
        roleset: str | None = None,
        tables: Tables | None = None,
    ) -> None:
        self.parse = parse
        self.predicate = predicate
        self.node = parse.token_nodes[predicate]
        self.lemma = lemma
        self.candidates = candidates
        self.roleset = roleset
        self.tables = tables
        """Shared by frames that pass through several classifiers together."""
        self.ancestors = self._ancestors()
        """From the predicate's own node up to the root."""
        self.projection = self._projection()
        """The predicate's phrase, the verb phrases around it, and its clause if that comes next."""
        self.dependents = self._dependents()
        """The nodes that hang from the projection, in order."""
        self.subject = self._subject()
        """The likeliest overt subject: a nominative after the verb, or a noun phrase before it."""
        self.complements = [
            node
            for node in self.dependents
            if node > self.node and parse.children[node] and node != self.subject
        ]
        """The phrases after the predicate, other than its subject."""

    def over(self, candidates: Sequence[int]) -> "Frame":
        """Return the same predicate with other candidates."""
        other = object.__new__(Frame)
        other.__dict__ = {**self.__dict__, "candidates": candidates}
        return other

    def _ancestors(self) -> list[int]:
        nodes, parents = [self.node], self.parse.parents
        while nodes[-1] != ROOT:
            nodes.append(parents[nodes[-1]])
        return nodes

    def _projection(self) -> list[int]:
        labels, nodes = self.parse.labels, self.ancestors[1:2]
        for node in self.ancestors[2:]:
            if labels[node] == "VP" or labels[node] in CLAUSES:
                nodes.append(node)
            if labels[node] != "VP":
                break
        return nodes

    def _dependents(self) -> list[int]:
        children, path = self.parse.children, {self.node, *self.projection}
        return sorted([c for node in self.projection for c in children[node] if c not in path])

    def _subject(self) -> int | None:
        subject, parse = None, self.parse
        for node in self.dependents:
            if node < self.node and parse.labels[node] == "NP":
                subject = node
            elif parse.kinds[node] == "NP:NOM":
                return node
        return subject

    @property
    def spans(self) -> list[Span]:
        return list(map(self.parse.span, self.candidates))

    @property
    def proposals(self) -> list[Proposal]:
        """What the network says of each candidate."""
        return [self.parse.proposals[self.predicate][node] for node in self.candidates]

    @property
    def kind(self) -> Kind:
        tag = self.parse.tags[self.predicate]
        return "verb" if tag in VERBS else "adjective" if tag.startswith(("JJ", "VN")) else "noun"

    @property
    def is_passive(self) -> bool:
        """Arabic marks the passive on the verb. English needs `be` or `get`, or no auxiliary."""
        parse = self.parse
        if parse.tags[self.predicate] != "VBN":
            return False
        if parse.is_arabic:
            return True
        verbs = [n for n in self.dependents if n < self.node and parse.labels[n] in VERBS]
        verbs = [
            n for n in verbs if parse.labels[n] != "VBN" or parse.parents[n] != self.ancestors[1]
        ]
        return not verbs or parse.words[parse.starts[verbs[-1]]] in _BE_AND_GET
