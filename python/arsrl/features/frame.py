"""A predicate with the nodes that may be its arguments."""

from collections.abc import Sequence
from functools import cached_property

from arsrl.features.parse import ROOT, Parse
from arsrl.heads import VERBS
from arsrl.network.spans import Proposal
from arsrl.sentence import Kind, Span

_BE = ("be", "am", "is", "are", "was", "were", "been", "being", "'m", "'re", "'s", "’s")
_BE_AND_GET = frozenset([*_BE, "get", "gets", "got", "gotten", "getting"])
CLAUSES = ("S", "SQ", "SINV")


def _climb(
    node: int, labels: list[str], parents: list[int], known: dict[int, tuple[str, int]]
) -> tuple[str, int]:
    path, top = known.get(parents[node]) or _climb(parents[node], labels, parents, known)
    known[node] = found = (f"{labels[node]}↑{path}", top)
    return found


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
    ) -> None:
        self.parse = parse
        self.predicate = predicate
        self.node = parse.token_nodes[predicate]
        self.lemma = lemma
        self.candidates = candidates
        self.roleset = roleset

    def over(self, candidates: Sequence[int]) -> "Frame":
        """Return the same predicate with other candidates."""
        return Frame(self.parse, self.predicate, self.lemma, candidates, roleset=self.roleset)

    @cached_property
    def ancestors(self) -> list[int]:
        """From the predicate's own node up to the root."""
        nodes, parents = [self.node], self.parse.parents
        while nodes[-1] != ROOT:
            nodes.append(parents[nodes[-1]])
        return nodes

    @cached_property
    def descents(self) -> dict[int, str]:
        """For each ancestor, the labels on the way down from it, as in `↓VP↓VBD`."""
        paths, path = {}, ""
        for node in self.ancestors:
            paths[node] = path
            path = f"↓{self.parse.labels[node]}{path}"
        return paths

    @cached_property
    def ascents(self) -> list[tuple[str, int]]:
        """For each candidate, its path up to the lowest common ancestor, and that node."""
        labels, parents = self.parse.labels, self.parse.parents
        known = {node: (labels[node], node) for node in self.ancestors}

        return [known.get(node) or _climb(node, labels, parents, known) for node in self.candidates]

    @cached_property
    def paths(self) -> list[str]:
        descents = self.descents
        return [ascent + descents[top] for ascent, top in self.ascents]

    @cached_property
    def spans(self) -> list[Span]:
        spans = self.parse.spans
        return [spans[node] for node in self.candidates]

    @cached_property
    def heads(self) -> list[int]:
        heads = self.parse.heads
        return [heads[node] for node in self.candidates]

    @property
    def proposals(self) -> list[Proposal]:
        """What the network says of each candidate."""
        return [self.parse.proposals[self.predicate][node] for node in self.candidates]

    @property
    def kind(self) -> Kind:
        tag = self.parse.tags[self.predicate]
        return "verb" if tag in VERBS else "adjective" if tag.startswith(("JJ", "VN")) else "noun"

    @cached_property
    def content_heads(self) -> list[int]:
        heads = self.parse.content_heads
        return [heads[node] for node in self.candidates]

    @cached_property
    def projection(self) -> list[int]:
        """The predicate's phrase, the verb phrases around it, and its clause if that comes next."""
        labels, nodes = self.parse.labels, self.ancestors[1:2]
        for node in self.ancestors[2:]:
            if labels[node] == "VP" or labels[node] in CLAUSES:
                nodes.append(node)
            if labels[node] != "VP":
                break
        return nodes

    @cached_property
    def dependents(self) -> list[int]:
        """The nodes that hang from the projection, in order."""
        children, path = self.parse.children, self.descents
        return sorted(c for node in self.projection for c in children[node] if c not in path)

    @cached_property
    def subject(self) -> int | None:
        """The likeliest overt subject: a nominative after the verb, or a noun phrase before it."""
        parse = self.parse
        phrases = [node for node in self.dependents if parse.labels[node] == "NP"]
        after = (n for n in phrases if n > self.node and parse.kinds[n] == "NP:NOM")
        return next(after, max((node for node in phrases if node < self.node), default=None))

    @cached_property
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
        return not verbs or parse.words[parse.spans[verbs[-1]][0]] in _BE_AND_GET
