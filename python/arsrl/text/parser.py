"""Stage 3: constituency trees from tagged tokens. The search itself is in the Rust core."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arsrl import _core
from arsrl.sentence import Constituent, Token
from arsrl.text import weights
from arsrl.text.parser_features import ATTRIBUTES, TEMPLATES, DescribedToken, describe
from arsrl.text.transitions import Action, actions_of, tree_of

_BEAM = 8
_MARGIN = 100
_DROPOUT = 0.1
_WEIGHTS_PER_TOKEN = 256


class ArgumentSpan(NamedTuple):
    """Tokens that must become a node, if possible under a phrase that holds their predicate."""

    start: int
    end: int
    predicate: int


class Unparsed(NamedTuple):
    tokens: Sequence[DescribedToken]
    spans: Sequence[ArgumentSpan]


class Derivation(NamedTuple):
    tokens: Sequence[DescribedToken]
    actions: Sequence[int]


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
            table, names[0], names[1], ATTRIBUTES, settings["templates"], settings["beam"]
        )

    @classmethod
    def train(
        cls,
        examples: Sequence[tuple[Sequence[Token], Constituent]],
        *,
        quick: bool = False,
        most_weights: int = weights.MOST,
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
        templates = TEMPLATES.strip().replace("\n", ", ").split(", ")
        settings = {"shifts": shifts, "joins": joins, "templates": templates, "beam": _BEAM}
        size = sum(len(tokens) for tokens, _ in examples)
        parser = cls(settings, weights.empty_table(size * _WEIGHTS_PER_TOKEN, most_weights))
        numbers = {action: parser._actions.index(kept[action]) for action in kept}
        encoded = [
            Derivation(describe(tokens), [numbers[action] for action in actions])
            for (tokens, _), actions in zip(examples, gold, strict=True)
        ]
        schedule = weights.Schedule(weights.epochs(size, quick=quick), _MARGIN, _DROPOUT)
        parser.core.train(encoded, schedule, threads, progress)
        return parser

    def parse(
        self,
        sentences: Sequence[Sequence[Token]],
        threads: int | None = None,
        around: Sequence[Sequence[ArgumentSpan]] | None = None,
    ) -> list[Constituent]:
        """Give each sentence a tree with a node for each of its spans, of which no two cross."""
        spans = around or [()] * len(sentences)
        parses = self.core.parse(list(map(Unparsed, map(describe, sentences), spans)), threads)
        return [tree_of(self._actions[number] for number in parse) for parse in parses]
