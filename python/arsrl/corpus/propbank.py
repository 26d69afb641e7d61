"""Writing PropBank pointers, in the OntoNotes layout, and the trees that they point into."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TextIO

from arsrl import arabic
from arsrl.corpus import brackets
from arsrl.corpus.cells import verb_spans
from arsrl.corpus.columns import OPEN_SENSE, as_cell
from arsrl.corpus.pointer_lines import file_safe
from arsrl.corpus.pointers import Chain, Node, antecedents, full_tree, resolve
from arsrl.corpus.source import Malformed
from arsrl.corpus.tokens import MASKED_LEMMA
from arsrl.sentence import Proposition, Sentence, Span

_Item = tuple[Chain, str]


class _Tree:
    def __init__(self, sentence: Sentence) -> None:
        self.language = sentence.language
        self.root = full_tree(sentence)
        self.terminals = list(self.root.terminals())
        self.words = [node for node in self.terminals if node.start < node.end]

    def cover(self, spans: tuple[Span, ...]) -> list[Node]:
        """Return the fewest nodes that cover exactly `spans`."""
        nodes = []
        for start, end in spans:
            while start < end:
                node = self.words[start]
                while (up := node.parent) and up.start == start and up.end <= end:
                    node = up
                nodes.append(node)
                start = node.end
        return nodes

    def empty_node(self, predicate: int, taken: list[Node], may_add: bool) -> Node | None:
        """Find or add an empty phrase beside the predicate, for an implicit argument."""
        verb = self.words[predicate]
        if verb.parent is None:
            return None
        siblings = verb.parent.children
        for node in siblings:
            if node.start == node.end and "-SBJ" in node.label and node not in taken:
                return node
        if not may_add:
            return None
        phrase = Node("NP", verb.parent, verb.end, verb.end)
        phrase.children.append(Node(brackets.EMPTY, phrase, verb.end, verb.end, "*"))
        siblings.insert(siblings.index(verb) + 1, phrase)
        return phrase

    def items(self, proposition: Proposition, may_add: bool, lost: Counter[str]) -> list[_Item]:
        verb = [self.words[i] for span in verb_spans(proposition) for i in range(*span)]
        items: list[_Item] = [([verb or [self.words[proposition.predicate]]], "rel")]
        empty: list[Node] = []
        for argument in sorted(proposition.arguments, key=lambda a: a.role.startswith("R-")):
            role, nodes = as_cell(argument.role), self.cover(argument.spans)
            if not nodes:
                if not (node := self.empty_node(proposition.predicate, empty, may_add)):
                    lost["implicit arguments"] += 1
                    continue
                empty.append(node)
                nodes = [node]
            if len(nodes) > len(argument.spans) > 0:
                lost["the unity of arguments that match no node"] += 1
            chains = [chain for chain, label in items if f"R-{label}" == role]
            if len(chains) == 1 and self._refers(nodes, chains[0]):
                chains[0].append(nodes)
            else:
                items.append(([nodes], role))
        return items

    def _refers(self, nodes: list[Node], chain: Chain) -> bool:
        """Tell whether a reader would take `nodes`, added to a chain, for an `R-` role."""
        first = chain[0]
        is_overt = all(node.start < node.end for node in (*first, *nodes))
        return (
            is_overt and nodes != first and antecedents([*chain, nodes], self.language) == [first]
        )

    def still_fits(self, proposition: Proposition) -> bool:
        """Tell whether the pointers that a proposition was read from still say the same."""
        try:
            arguments, verb = resolve(self.terminals, proposition.pointers, self.language)
        except Malformed:
            return False
        read, own = (
            Counter((a.role, a.spans) for a in side) for side in (arguments, proposition.arguments)
        )
        return verb == verb_spans(proposition) and read == own


def _pointer(node: Node, numbers: dict[Node, int]) -> str:
    terminal = above = next(node.terminals())
    height = 0
    while above is not node and above.parent:
        above, height = above.parent, height + 1
    return f"{numbers[terminal]}:{height}"


def _names(proposition: Proposition, sentence: Sentence) -> str:
    lemma = as_cell(proposition.lemma or MASKED_LEMMA)
    name = as_cell(proposition.roleset_name or lemma)
    tag = arabic.reduced_tag(sentence.tokens[proposition.predicate].tag or "")
    kind = "n" if tag.startswith("NN") else "j" if tag.startswith(("JJ", "VN")) else "v"
    if sentence.language == "ar":
        lemma, name = file_safe(lemma), file_safe(name)
    return f"{lemma}-{kind} {name}.{as_cell(proposition.roleset or OPEN_SENSE)}"


def write(
    corpus: Iterable[Sentence], lost: Counter[str], trees: tuple[str, TextIO] | None = None
) -> Iterator[str]:
    """Yield pointer lines. With `trees`, a file's name and stream, they point into that file.

    Without it they point into the corpus's own documents, whose trees therefore cannot change.
    """
    counts: Counter[str] = Counter()
    name, stream = trees or (None, None)
    for sentence in corpus:
        document = as_cell(name or sentence.document or "-")
        tree = _Tree(sentence)
        propositions = sentence.propositions
        is_unchanged = all(p.pointers and tree.still_fits(p) for p in propositions)
        built = [[] if is_unchanged else tree.items(p, bool(trees), lost) for p in propositions]
        numbers = {node: number for number, node in enumerate(tree.root.terminals())}
        for proposition, items in zip(propositions, built, strict=True):
            written = [
                "*".join(",".join(_pointer(node, numbers) for node in member) for member in chain)
                + f"-{role}"
                for chain, role in items
            ]
            is_predicted = any(argument.score is not None for argument in proposition.arguments)
            annotator = "arsrl" if is_predicted else "gold"
            yield (
                f"{document} {counts[document]} {numbers[tree.words[proposition.predicate]]} "
                f"{annotator} {_names(proposition, sentence)} ----- "
                f"{' '.join(written or proposition.pointers)}\n"
            )
        counts[document] += 1
        if stream:
            stream.write(f"{tree.root}\n")
