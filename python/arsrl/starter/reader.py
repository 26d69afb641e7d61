"""From lines in the starter corpus's notation to sentences."""

import re
from collections.abc import Sequence

from arsrl.errors import InputError
from arsrl.sentence import Argument, Constituent, Place, Proposition, Sentence, Span, Token
from arsrl.starter.lexicon import SUFFIX, Analysis, Lexicon
from arsrl.starter.notation import Node, parse

_ADJUNCTS = ("adv", "cau", "com", "ext", "gol", "loc", "mnr", "prp", "tmp")
_ROLES = {str(n): f"ARG{n}" for n in range(5)} | {a: f"ARGM-{a.upper()}" for a in _ADJUNCTS}
_ROLES |= {f"R{code}": f"R-{role}" for code, role in _ROLES.items()}
_ROLESET = re.compile(r"(\D+)\.(\d\d)")

# Words that are phrases by themselves, by their tags.
_PROJECTIONS = {
    "PRT": re.compile(".*PART$"),
    "WHNP": re.compile("(REL|INTERROG)_PRON"),
    "WHADVP": re.compile("(REL|INTERROG)_ADV"),
    "ADVP": re.compile("ADV"),
    "NP": re.compile("(POSS_|DEM_)?PRON|.VSUFF_DO"),
}
_OPENING = {"و", "ف", "ب", "ل", "ك", "س", "«"}
_CLOSING = {".", "،", "؛", ":", "؟", "!", "»"}


def read_document(text: str, name: str, lexicon: Lexicon) -> list[Sentence]:
    """Read a file of sentences, one a line. Lines that start with `#` are comments."""
    document = f"starter/{name.removesuffix('.txt')}"
    sentences = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                sentences.append(_Builder(lexicon).sentence(line, document, Place(name, number)))
            except InputError as error:
                raise InputError(f"{name}:{number}: {error}") from None
    return sentences


class _Builder:
    """Walks one line's phrases from left to right, collecting words, predicates and roles."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.words: list[Analysis] = []
        self.rolesets: dict[int, str] = {}
        self.auxiliaries: set[int] = set()
        # Each role's code, its span, and the predicate that heads the phrase around it.
        self.roles: list[tuple[str, Span, int | None]] = []

    def sentence(self, line: str, document: str, source: Place) -> Sentence:
        top = self.phrase(parse(line))
        text, offsets = _joined(self.words)
        return Sentence(
            tokens=tuple(
                Token(word.word, word.form.tag, word.morphology, span)
                for word, span in zip(self.words, offsets, strict=True)
            ),
            tree=Constituent("TOP", top.start, top.end, (top,)),
            propositions=self.propositions(),
            document=document,
            text=text,
            source=source,
        )

    def phrase(self, node: Node) -> Constituent:
        start = len(self.words)
        children: list[Constituent | int] = []
        roles: list[tuple[str, Span]] = []
        for position, child in enumerate(node.children):
            first = len(self.words)
            children.append(
                self.phrase(child) if child.children else self.word(node, position, children)
            )
            roles += [(code, (first, len(self.words))) for code in child.roles]
        head = next((c for c in children if isinstance(c, int) and c in self.rolesets), None)
        if head is not None and any(child.label == "VP" for child in node.children):
            self.auxiliaries.add(head)
            head = None
        self.roles += [(code, span, head) for code, span in roles]
        return Constituent(node.label, start, len(self.words), tuple(children))

    def word(
        self, parent: Node, position: int, before: Sequence[Constituent | int]
    ) -> Constituent | int:
        index, spelling, roleset = len(self.words), parent.children[position].label, None
        if marked := _ROLESET.fullmatch(spelling):
            spelling, roleset = marked.groups()
        following = parent.children[position + 1 : position + 2]
        construct = any(node.complement or node.is_suffix for node in following)
        previous = self.words[-1] if self.words else None
        if parent.label == "VP":
            modifies = any(isinstance(child, int) for child in before)
        else:
            modifies = parent.label == "NP" and position > 0 and self.words[-1].word not in "و«"
        word = self.lexicon.look_up(
            spelling, "ADJP" if modifies else parent.label, construct=construct, previous=previous
        )
        adjective = word.entry.tag.startswith("ADJ")
        if parent.label == "VP" and not modifies:
            if adjective:
                tag = word.form.tag.replace("ADJ", "ADJ.VN")
                word = word._replace(form=word.form._replace(tag=tag))
            if adjective or word.entry.tag.startswith(("PV", "IV")):
                roleset = roleset or word.entry.roleset
        self.words.append(word)
        if roleset:
            self.rolesets[index] = roleset

        label = next((k for k, tags in _PROJECTIONS.items() if tags.match(word.form.tag)), None)
        if adjective and parent.label != "ADJP":
            after_phrase = any(isinstance(child, Constituent) for child in before)
            if {"NP": after_phrase, "VP": modifies}.get(parent.label, True):
                label = "ADJP"
        if label is None or (label == parent.label and len(parent.children) == 1):
            return index
        return Constituent(label, index, index + 1, (index,))

    def propositions(self) -> tuple[Proposition, ...]:
        predicates = list(self.rolesets)
        arguments: dict[int, list[Argument]] = {predicate: [] for predicate in predicates}
        for written, span, head in sorted(self.roles, key=lambda role: role[1]):
            code, _, number = written.partition("@")
            if code not in _ROLES:
                raise InputError(f"{code} is not a role. Use 0 to 4, or {', '.join(_ADJUNCTS)}.")
            if number:
                owners = predicates[int(number) - 1 :]
            elif head is not None:
                owners = [head]
            else:
                owners = [p for p in predicates if p >= span[1] and p not in self.auxiliaries]
            if not owners:
                raise InputError(f"the role {written} has no predicate.")
            arguments[owners[0]].append(Argument(_ROLES[code], (span,)))
        return tuple(
            Proposition(p, self.words[p].entry.lemma, self.rolesets[p], tuple(arguments[p]))
            for p in predicates
        )


def _joined(words: Sequence[Analysis]) -> tuple[str, list[Span]]:
    """Return the words as a newspaper would type them, and where each one stands."""
    suffixed = [word.entry.tag == SUFFIX for word in words]
    text, offsets, previous = "", [], "«"
    for word, is_suffix, hosts in zip(words, suffixed, [*suffixed[1:], False], strict=True):
        spelling = _before_pronoun(word) if hosts else word.word
        if previous == "ل" and word.form.tag.startswith("DET"):
            spelling = spelling[2:] if spelling.startswith("الل") else spelling[1:]
        if not (is_suffix or previous in _OPENING or word.word in _CLOSING):
            text += " "
        offsets.append((len(text), len(text) + len(spelling)))
        text += spelling
        previous = word.word
    return text, offsets


def _before_pronoun(host: Analysis) -> str:
    word, tag = host.word, host.form.tag
    if word.endswith("ة"):
        return word[:-1] + "ت"
    if word.endswith("ى"):
        return word[:-1] + ("ي" if tag == "PREP" or word == "لدى" else "ا")
    if word.endswith("وا"):
        return word[:-1]
    if word.endswith("اء"):
        return word[:-1] + {"NOM": "ؤ", "GEN": "ئ"}.get(tag[-3:], "ء")
    return word
