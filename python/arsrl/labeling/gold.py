"""What a corpus teaches: its arguments as labelled tree nodes."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from arsrl.features.candidates import CANDIDATES
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.labeling.classifier import NO, YES
from arsrl.labeling.recipe import Recipe
from arsrl.sentence import Proposition


@dataclass(frozen=True, slots=True)
class Annotated:
    """A predicate whose frame's candidates are its arguments' nodes."""

    frame: Frame
    roles: list[str]
    """For each node. The later pieces of a discontinuous argument are `C-` roles."""
    roleset: str | None
    unmatched: int
    """Argument spans that no candidate node has."""


def annotated(parse: Parse, proposition: Proposition) -> Annotated:
    at = proposition.predicate
    frame = Frame(parse, at, parse.lemma(at, proposition.lemma))
    roles, unmatched = {}, 0
    for argument in proposition.arguments:
        for piece, span in enumerate(argument.spans):
            node = parse.highest.get(span)
            if node is None or span[0] <= at < span[1]:
                unmatched += 1
            else:
                roles[node] = f"C-{argument.role}" if piece else argument.role
    frame.candidates = sorted(roles)
    return Annotated(
        frame, [roles[node] for node in frame.candidates], proposition.roleset, unmatched
    )


def annotations(parses: Iterable[Parse]) -> Iterator[Annotated]:
    return (annotated(parse, p) for parse in parses for p in parse.sentence.propositions)


def boundary_instances(
    gold: Iterable[Annotated], recipe: Recipe, idle: Container[str] = ()
) -> tuple[list[Frame], list[str], bool]:
    """Return the recipe's candidates, their labels, and whether its limit left some out."""
    frames: list[Frame] = []
    labels: list[str] = []
    for item in gold:
        nodes = CANDIDATES[recipe.candidates](item.frame, idle)
        room = recipe.max_candidates - len(labels) if recipe.max_candidates else len(nodes)
        frames.append(item.frame.over(nodes[:room]))
        labels += [YES if node in item.frame.candidates else NO for node in nodes[:room]]
        if room < len(nodes):
            return frames, labels, True
    return frames, labels, False


def role_instances(gold: Sequence[Annotated]) -> tuple[list[Frame], list[str]]:
    return [item.frame for item in gold], [role for item in gold for role in item.roles]
