"""Bracketed trees, as in the Penn Treebank, the Arabic Treebank and OntoNotes `.parse` files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from arsrl.corpus.source import (
    TOO_DEEP,
    TOO_LONG,
    UNDECODED,
    Cost,
    Fault,
    Items,
    Malformed,
    Source,
    quoted,
)
from arsrl.corpus.tokens import MASKED_WORD, NO_TAG, LanguageGuess, make_token
from arsrl.errors import InputError
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Constituent, Language, Place, Sentence

EMPTY = "-NONE-"
_ROOTS = ("", "TOP", "ROOT", "S1")
# A whole leaf, an opening bracket with its label, a closing bracket, or a word with no tag.
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|(\(\s*[^\s()]*)|(\))|([^\s()]+)")
_BRACKET_WORD = re.compile(r"(\((?:PUNC|-[LR]RB-)\s+)([()])\)")
_INDEX = re.compile(r"\([^\s()]+[-=]\d+[\s(]")
# Past these, a tree is not held any longer to look for its end. A root and a leaf add two levels.
_DEEPEST, _MOST_BRACKETS = MAX_DEPTH + 2, 50 * MAX_TOKENS


@dataclass(frozen=True, slots=True)
class Leaves:
    """A tree without its empty elements, and the words and tags that remain."""

    tree: Constituent
    words: list[str]
    tags: list[str]


@lru_cache(maxsize=4096)
def split_label(label: str) -> tuple[str, tuple[str, ...]]:
    """Split `NP-SBJ-1` into its category and its function tags."""
    category, *rest = re.split("(?<=.)[-=]", label)
    return category, tuple(part for part in rest if part and not part.isdigit())


def rooted(children: Sequence[Constituent | int], length: int) -> Constituent:
    """Put a tree under `TOP`, which takes the place of any other name for the root."""
    top = children[0]
    if len(children) == 1 and isinstance(top, Constituent) and top.label in _ROOTS:
        return top if top.label == "TOP" else Constituent("TOP", 0, length, top.children)
    return Constituent("TOP", 0, length, tuple(children))


def is_too_deep(depth: int, root: str) -> bool:
    """The root does not count, so that a tree within the limit stays so once it is under `TOP`."""
    return depth - (root in _ROOTS) > MAX_DEPTH


def pieces(text: str) -> list[tuple[str, str, str, str, str]]:
    """Cut a tree's text into (tag, word, opening, closing, bare word), with the rest empty."""
    return _PIECE.findall(text)


def parse_leaves(text: str, *, empty: str | None = EMPTY) -> Leaves:
    """Parse one tree, leaving out the leaves tagged `empty` and the phrases that hold no other."""
    words: list[str] = []
    tags: list[str] = []
    children: list[Constituent | int] = []
    stack: list[tuple[str, int, list[Constituent | int]]] = []
    for tag, word, opening, closing, bare in pieces(text):
        if opening:
            stack.append((opening, len(words), children))
            children = []
            if len(stack) > MAX_DEPTH and is_too_deep(len(stack), stack[0][0][1:].lstrip()):
                raise Malformed(TOO_DEEP)
        elif closing:
            if not stack:
                raise Malformed("a `)` closes nothing.\nRemove it, or add the missing `(`.")
            opening, start, siblings = stack.pop()
            if children:
                label, functions = split_label(opening[1:].lstrip())
                siblings.append(Constituent(label, start, len(words), tuple(children), functions))
            children = siblings
        elif bare and not stack:
            raise Malformed(f"{quoted(bare)} is outside the tree.\nWrite leaves as (TAG word).")
        elif tag != empty:
            children.append(len(words))
            words.append(word or bare)
            tags.append(tag or NO_TAG)
    if stack:
        raise Malformed(f"this tree lacks {len(stack)} closing `)`.\nClose every bracket.")
    if len(words) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    if not words:
        raise Malformed("this tree has no words.\nRemove it, or write its leaves as (TAG word).")
    if len(children) > 1:
        raise Malformed("there are several trees here.\nGive one, or put them under one root.")
    return Leaves(rooted(children, len(words)), words, tags)


def to_sentence(
    text: str,
    language: Language | LanguageGuess,
    *,
    document: str | None = None,
    source: Place | None = None,
) -> Sentence:
    """Like `parse`, for readers: raises `Malformed`."""
    leaves = parse_leaves(text)
    words = leaves.words
    if "RB-" in text:
        words = [word.replace("-LRB-", "(").replace("-RRB-", ")") for word in words]
    if isinstance(language, LanguageGuess):
        language = language.of(words, leaves.tags)
    has_more = EMPTY in text or _INDEX.search(text)
    return Sentence(
        tuple(map(make_token, words, leaves.tags, repeat(language))),
        leaves.tree,
        predicates="unmarked",
        language=language,
        document=document,
        source=source,
        original_tree=" ".join(text.split()) if has_more else None,
    )


def parse(text: str, *, language: Language | None = None) -> Sentence:
    """Parse one tree. Empty elements give no tokens.

    >>> sentence = parse("(S (VP (PV+PVSUFF_SUBJ:3MS نام) (NP-SBJ (-NONE- *))))")
    >>> format_tree(sentence)
    '(TOP (S (VP (PV+PVSUFF_SUBJ:3MS نام))))'
    """
    try:
        return to_sentence(text, language or LanguageGuess())
    except Malformed as problem:
        raise InputError(str(problem)) from None


@lru_cache(maxsize=1 << 16)
def _leaf(tag: str | None, word: str | None) -> str:
    return f" ({escaped(tag or NO_TAG)} {escaped(word or MASKED_WORD)})"


def escaped(text: str) -> str:
    """Make a word or a label safe between brackets."""
    return re.sub(r"\s", "_", text).replace("(", "-LRB-").replace(")", "-RRB-")


def full_label(phrase: Constituent) -> str:
    return "-".join((phrase.label, *phrase.functions)) if phrase.functions else phrase.label


def format_tree(sentence: Sentence) -> str:
    """Print a sentence's tree on one line. A sentence with none gets a flat one."""
    leaves = [_leaf(token.tag, token.word) for token in sentence.tokens]
    parts: list[str] = []
    _print(sentence.tree or rooted(range(len(leaves)), len(leaves)), leaves, parts)
    return "".join(parts)[1:]


def _print(phrase: Constituent, leaves: list[str], parts: list[str]) -> None:
    parts.append(" (" + full_label(phrase))
    for child in phrase.children:
        if isinstance(child, int):
            parts.append(leaves[child])
        else:
            _print(child, leaves, parts)
    parts.append(")")


def tree_texts(source: Source) -> Iterator[tuple[int, str | Malformed]]:
    """Yield each tree's first line and text, whether it shares a line or takes several."""
    parts: list[str] = []
    depth = first = size = 0
    indented = skipping = False
    for number, line in source.all_lines():
        if not line.strip() or (not depth and line.startswith(("*", "#", ";;", "<"))):
            continue  # The Penn Treebank's banner, comments, and the Arabic Treebank's SGML.
        starts_tree = line[0] == "("
        if skipping and not starts_tree:
            continue
        line = _BRACKET_WORD.sub(lambda match: f"{match[1]}{escaped(match[2])})", line)
        balance = line.count("(") - line.count(")")
        # After an unclosed tree, take up again at the margin, unless this tree is not indented.
        if depth and starts_tree and (indented or (len(parts) == 1 and _is_whole(line, balance))):
            yield first, "".join(parts)
            depth = 0
        if not depth:
            parts, first, size, indented, skipping = [], number, 0, False, False
        indented = indented or (depth > 0 and not starts_tree)
        start = 0
        for bracket in re.finditer("[()]", line):
            depth += 1 if bracket[0] == "(" else -1
            size += 1
            if depth <= 0:
                yield first, "".join(parts) + line[start : bracket.end()]
                parts, first, size, depth, start = [], number, 0, 0, bracket.end()
            elif depth > _DEEPEST or size > _MOST_BRACKETS:
                yield first, Malformed(TOO_DEEP if depth > MAX_DEPTH else TOO_LONG)
                depth, start, skipping = 0, len(line), True
                break
        if depth:
            parts.append(line[start:])
        elif line[start:].strip():
            yield number, line[start:]
    if depth:
        yield first, "".join(parts)


def _is_whole(line: str, balance: int) -> bool:
    """Tell whether a line looks like a tree of its own, rather than a phrase of the one before."""
    return balance == 0 and re.match(r"\(\s*(\(|(TOP|ROOT|S1|S|FRAG)[\s(])", line) is not None


def read(source: Source) -> Items:
    language = LanguageGuess(source)
    document = None if source.is_stdin else source.stem
    for line, text in tree_texts(source):
        if isinstance(text, Malformed):
            yield Fault.at(source.at(line), text)
            continue
        costs: Cost = "sentence" if "(" in text else "line"
        if UNDECODED in text:
            yield source.not_text(line + text.partition(UNDECODED)[0].count("\n"), costs)
            continue
        try:
            yield to_sentence(text, language, document=document, source=source.at(line))
        except Malformed as problem:
            yield Fault.at(source.at(line), problem, costs)
