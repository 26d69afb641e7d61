"""PropBank pointers: `t:h` is the node `h` levels above terminal `t`, counting empty elements."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from arsrl import arabic
from arsrl.corpus import brackets
from arsrl.corpus.columns import proposition
from arsrl.corpus.pointer_lines import PointerLine, PointerLines, document_key, mismatch
from arsrl.corpus.source import Fault, Items, Malformed, quoted
from arsrl.corpus.tokens import NO_TAG
from arsrl.sentence import Argument, Language, Proposition, Sentence, Span

_ITEM = re.compile(r"(\d{1,9}:\d{1,9}(?:[*,;]\d{1,9}:\d{1,9})*)-(\S+)")
_NUMBERED_ROLE = re.compile(r"(ARG[0-9A])-(?!DSP$).*")


@dataclass(slots=True, eq=False)
class Node:
    """A node of the treebank's own tree. `start` and `end` count only the words."""

    label: str
    parent: "Node | None"
    start: int
    end: int
    word: str | None = None
    children: list["Node"] = field(default_factory=list)

    def terminals(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            node = stack.pop()
            if node.word is not None:
                yield node
            stack += reversed(node.children)

    def __str__(self) -> str:
        return f"({self.label} {self.word or ' '.join(map(str, self.children))})"


Chain = list[list[Node]]
"""Members that stand for the same thing, each of one or more pieces."""


def full_tree(sentence: Sentence) -> Node:
    """Return the sentence's tree with its empty elements."""
    top = node = Node("", None, 0, 0)
    words = 0
    text = sentence.original_tree or brackets.format_tree(sentence)
    for tag, word, opening, closing, bare in brackets.pieces(text):
        if opening:
            node.children.append(Node(opening[1:].lstrip(), node, words, words))
            node = node.children[-1]
        elif closing:
            node.end = words
            if node.parent and not node.children:
                node.parent.children.pop()
            node = node.parent or top
        else:
            start = words
            if tag != brackets.EMPTY or not sentence.original_tree:
                words += 1
            node.children.append(Node(tag or NO_TAG, node, start, words, word or bare))
    root = top.children[0]
    root.parent = None
    return root


def _terminal(terminals: list[Node], index: int) -> Node:
    if index >= len(terminals):
        raise Malformed(f"there is no terminal {index}: this tree has {len(terminals)}, from 0")
    return terminals[index]


def _node(terminals: list[Node], pointer: str) -> Node:
    index, height = map(int, pointer.split(":"))
    node = _terminal(terminals, index)
    for _ in range(height):
        if node.parent is None:
            raise Malformed(f"{quoted(pointer)} points above the root of its tree")
        node = node.parent
    return node


def is_relative(member: list[Node]) -> bool:
    return all(node.label.startswith("WH") for node in member)


def _overt(chain: Chain) -> Chain:
    members = ([node for node in member if node.start < node.end] for member in chain)
    return [member for member in members if member]


def _spans(chain: Chain) -> tuple[Span, ...]:
    return tuple(sorted({(node.start, node.end) for member in chain for node in member}))


def _fused(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Join the spans that touch, as the columns do for a phrasal verb."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _weakness(member: list[Node]) -> tuple[bool, ...]:
    """Rank the members of an Arabic chain: a particle or a pronoun refers to a fuller phrase."""
    node = member[0]
    tag = arabic.reduced_tag(next(node.terminals()).label)
    return (
        node.label.startswith("PRT"),
        is_relative(member),
        node.end - node.start == 1 and tag.startswith("PRP"),
        node.label.startswith(("NP", "NOUN")),
    )


def antecedents(overt: Chain, language: Language) -> Chain:
    """Return the members of a chain that get its role. The others refer to them, as `R-` roles.

    In English only relative words refer. The Arabic columns of CoNLL-2012 give the role to just
    one member, so that resumptive pronouns refer too.
    """
    if language == "ar":
        return sorted(overt, key=_weakness)[:1]
    return [member for member in overt if not is_relative(member)] or overt[:1]


def resolve(
    terminals: list[Node], items: Iterable[str], language: Language
) -> tuple[tuple[Argument, ...], tuple[Span, ...]]:
    """Turn a line's items into arguments and the predicate's spans."""
    chains: list[tuple[str, Chain]] = []
    links: list[Chain] = []
    for item in items:
        if not (match := _ITEM.fullmatch(item)):
            raise Malformed(f"{quoted(item)} is not a pointer with a label, such as `0:1-ARG0`")
        members = (re.split("[,;]", member) for member in match[1].split("*"))
        chain = [[_node(terminals, pointer) for pointer in member] for member in members]
        if match[2].startswith("LINK-"):
            links.append(chain)
        else:
            chains.append((_NUMBERED_ROLE.sub(r"\1", match[2]), chain))
    arguments = []
    verb: Chain = []
    for role, chain in chains:
        if role.lower() == "rel":
            verb += chain
            continue
        overt = _overt(_linked(chain, links))
        main = antecedents(overt, language)
        arguments.append(Argument(role, _spans(main)))
        arguments += [Argument(f"R-{role}", _spans([m])) for m in overt if m not in main]
    return in_order(arguments), _fused(_spans(_overt(verb)))


def in_order(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """Sort arguments as a column lists them, with the implicit ones last."""
    return tuple(sorted(arguments, key=lambda a: (not a.spans, [(s, -e) for s, e in a.spans])))


def _linked(chain: Chain, links: list[Chain]) -> Chain:
    """Follow links from a chain of traces and relative words until it has an antecedent."""
    unused = list(links)
    while all(map(is_relative, _overt(chain))):
        link = next((link for link in unused if any(member in chain for member in link)), None)
        if link is None:
            break
        unused.remove(link)
        chain = chain + [member for member in link if member not in chain]
    return chain


def _proposition(line: PointerLine, terminals: list[Node], sentence: Sentence) -> Proposition:
    predicate = _terminal(terminals, line.terminal)
    if predicate.start == predicate.end:
        raise Malformed(f"the predicate, terminal {line.terminal}, is an empty element")
    items = tuple(line.items.split())
    arguments, verb = resolve(terminals, items, sentence.language)
    lemma, roleset = line.names(sentence.language)
    return proposition(predicate.start, lemma, roleset, arguments, verb, items)


def annotate(trees: Items, lines: PointerLines, document: str | None) -> Items:
    """Give trees their propositions. Without a `document`, each tree's own is looked up."""
    current, index = document, -1
    for item in trees:
        if isinstance(item, Fault):
            if item.costs == "sentence":
                index += 1
                lines.take(current or "", index)
            yield item
            continue
        key = document or document_key(item.document or "")
        current, index = key, index + 1 if current in (key, None) else 0
        propositions = []
        if taken := lines.take(key, index):
            terminals = list(full_tree(item).terminals())
            for line in sorted(taken, key=lambda line: line.terminal):
                try:
                    propositions.append(_proposition(line, terminals, item))
                except Malformed as problem:
                    yield mismatch(line, f"{problem} ({item.source})")
        yield replace(item, propositions=tuple(propositions), predicates="given")
