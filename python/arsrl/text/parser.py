"""Stage 3: constituency trees from tagged tokens. The search itself is in the Rust core."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from arsrl import _core
from arsrl.sentence import Constituent, Morphology, Token
from arsrl.text import weights
from arsrl.text.tags import part_of_speech
from arsrl.text.transitions import Action, actions_of, tree_of

_BEAM = 8
_MARGIN = 60
_DROPOUT = 0.15
_WEIGHTS_PER_TOKEN = 128
_ATTRIBUTES = ("pos", "kind", "tag", "case", "agreement", "word", "ahead", "clause")

# `s0` is the top of the stack and `q0` the next token.
_TEMPLATES = """
s0.label, s0.label s0.rule, s0.label s0.head.tag, s0.label s0.head.word, s0.label s0.length
s1.label, s1.label s1.rule, s1.label s1.head.tag, s1.label s1.head.word, s1.label s1.length
s2.label s2.rule, s2.label s2.head.kind, q0.tag, q0.word, q1.kind, q1.word, q0.kind q1.kind
q0.pos q1.pos q2.pos, q0.word q1.kind, q0.pos q1.pos q2.pos q3.pos, s0.label s1.label
s0.label s1.label s2.label, s0.label s1.label s2.label s3.label, s0.label s1.label q0.pos
s0.label s1.label q0.kind, s0.label s1.label s2.label q0.pos, s0.label s1.label q0.pos q1.pos
s0.label s1.label q0.pos q1.kind, s0.label q0.pos q1.pos q2.pos, s0.label s1.label s1.rule
s0.label s0.rule s1.label, s0.label s0.rule s1.label s1.rule, s0.label s1.label s1.rule q0.pos
s0.label s0.rule s1.label q0.pos, s0.label s0.rule q0.kind, s0.label s1.label s1.closing q0.pos
s0.label s0.closing s1.label q0.pos, s0.label s1.label s1.rule s2.label
s0.label s1.label s2.label s2.rule, s0.label s1.label s2.label s2.closing q0.pos
s0.label s0.opening s1.label s1.opening, s0.label s0.head.kind s1.label s1.head.kind
s0.label s0.head.kind s1.label s1.head.kind q0.pos, s0.label s0.head.kind s1.label s1.rule
s0.label s0.head.kind s1.label s2.label s2.head.kind, s0.label s0.head.kind s1.label s1.tail.kind
s0.label s0.head.pos s1.label s1.head.pos s2.head.pos
s0.label s0.head.agreement s0.head.case s1.label s1.head.agreement s1.head.case
s0.label s0.head.agreement s1.label s2.label s2.head.agreement, s0.label s0.head.kind q0.kind
s0.label s0.head.kind q0.pos q1.kind, s0.label s0.head.tag q0.tag
s0.label s0.head.agreement q0.pos q0.agreement
s0.label s0.head.agreement q0.pos q1.pos q1.agreement, s0.label s1.label s1.head.kind q0.kind
s0.label s1.label s1.head.kind q0.pos q1.kind
s0.label s1.label s1.head.agreement q0.pos q0.agreement
s0.label s1.label s1.head.agreement q0.pos q1.pos q1.agreement
s0.label s2.label s2.head.kind q0.kind, s0.label s2.label s2.head.kind q0.pos q1.kind
s0.label s0.last.kind q0.kind, s0.last.tag q0.tag, s0.last.kind q0.kind q1.kind
s0.label s0.tail.kind q0.pos q1.kind, s0.label s0.first.kind s1.last.kind
s0.label s0.first.pos s0.last.pos s1.last.pos q0.pos
s1.label s1.first.pos s2.last.pos s0.label q0.pos, s0.label s0.length s1.label s1.length
s0.label s0.length s1.label q0.pos, s0.label s0.length q0.pos q1.pos
s0.label s1.label q0.pos q0.ahead, s0.label s1.label q0.pos q0.clause
s0.label s0.rule q0.kind q0.ahead, s0.label s1.label s2.label q0.pos q0.clause
s0.label s0.opening s1.label s2.label s2.opening s3.label q0.pos, s0.label s0.head.word s1.label
s0.label s1.label s1.head.word, s0.label s0.head.word s1.label s1.head.word
s0.label s1.label q0.word, s0.label s0.head.word q0.word, s0.label s0.head.word q0.pos
s0.label s1.label s1.head.word q0.word, s0.label s1.label s1.head.word q0.pos
s0.label s2.head.word q0.word, s0.label s0.head.kind q0.word, s0.label s0.head.word s0.tail.word
s0.label s1.label q0.word q1.word
"""


class Parser:
    """A trained parser."""

    def __init__(self, settings: dict[str, Any], table: weights.Table) -> None:
        self.settings = settings
        shifts, joins = settings["shifts"], settings["joins"]
        self._actions: list[Action] = [("attach", ()), ("shift", ())]
        self._actions += [("shift", tuple(chain)) for chain in shifts]
        self._actions += [("join", tuple(chain)) for chain in joins]
        names = [[" ".join(chain) for chain in chains] for chains in (shifts, joins)]
        self.core = _core.Parser(
            table, names[0], names[1], _ATTRIBUTES, settings["templates"], settings["beam"]
        )

    @classmethod
    def train(
        cls,
        examples: Sequence[tuple[Sequence[Token], Constituent]],
        *,
        threads: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> "Parser":
        """Learn from tagged tokens and their trees."""
        gold = [actions_of(tree) for _, tree in examples]
        counts = Counter(action for actions in gold for action in actions)
        # A rare unary chain keeps only its lowest phrase: each action widens every sum.
        rare = counts.total() // 20_000
        kept = {a: (a[0], a[1][-1:]) if count <= rare else a for a, count in counts.items()}
        shifts, joins = (
            sorted({chain for kind, chain in kept.values() if kind == wanted and chain})
            for wanted in ("shift", "join")
        )
        templates = _TEMPLATES.strip().replace("\n", ", ").split(", ")
        settings = {"shifts": shifts, "joins": joins, "templates": templates, "beam": _BEAM}
        size = sum(len(tokens) for tokens, _ in examples)
        parser = cls(settings, weights.empty_table(size * _WEIGHTS_PER_TOKEN))
        numbers = {action: parser._actions.index(kept[action]) for action in kept}
        encoded = [
            (_describe(tokens), [numbers[action] for action in actions])
            for (tokens, _), actions in zip(examples, gold, strict=True)
        ]
        parser.core.train(encoded, (weights.epochs(size), _MARGIN, _DROPOUT), threads, progress)
        return parser

    def parse(
        self, sentences: Sequence[Sequence[Token]], threads: int | None = None
    ) -> list[Constituent]:
        parses = self.core.parse([_describe(tokens) for tokens in sentences], threads)
        return [tree_of(self._actions[number] for number in parse) for parse in parses]


_NOMINAL = ("NOUN", "ADJ", "POSS", "DEM", "ABBREV", "NN", "JJ", "DT", "CD", "PRP$")
_CLAUSAL = ("PV", "IV", "CV", "PSEUDO", "SUB_CONJ", "REL", "PUNC", "CONJ", "VB", "W", "CC")


def _describe(tokens: Sequence[Token]) -> list[tuple[bool, str]]:
    """Say of each token whether it can head a phrase, and give its `_ATTRIBUTES`."""
    described = []
    ahead = clause = ("end", "end")
    for token in reversed(tokens):
        pos, heads, attributes = _of_tag(token.tag or "", token.morphology[:6])
        word = token.morphology.unvocalized or ""
        described.append((heads, f"{attributes}\t{word}\t{ahead}\t{clause}"))
        if not pos.startswith(_NOMINAL):
            ahead = (pos, ahead[0])
        if pos.startswith(_CLAUSAL):
            clause = (pos, clause[0])
    return described[::-1]


@lru_cache(maxsize=4096)
def _of_tag(tag: str, features: tuple[str | None, ...]) -> tuple[str, bool, str]:
    pos, of = part_of_speech(tag), Morphology(*features)
    kind = f"{pos} {'DET' in tag} {of.definiteness} {of.case}"
    heads = pos not in ("CONJ", "CC", "PUNC", "RP") and not pos.endswith("PART")
    return pos, heads, f"{pos}\t{kind}\t{tag}\t{of.case}\t{of.gender} {of.number}"
