"""Recipes trained classifier by classifier, and scored at each phase.

A classifier that several recipes share is trained once. The tests hold the complete scores equal to
those of `arsrl.train` and `arsrl.evaluate`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from arsrl.evaluation import Evaluation, Score, evaluate
from arsrl.experiments.classifiers import (
    BoundaryRun,
    Nodes,
    RoleRun,
    RoleTask,
    Split,
    run_boundary,
    run_roles,
)
from arsrl.jobs.runs import Runs
from arsrl.labeling.gold import Annotated
from arsrl.labeling.recipe import Recipe, Stage
from arsrl.labeling.roles import group_of
from arsrl.labeling.system import Piece, joined
from arsrl.sentence import Argument, Sentence

_ANY = "argument"


@dataclass(frozen=True)
class Trial:
    """One recipe's answers on the development corpus."""

    dev: Sequence[Annotated]
    boundary: BoundaryRun
    levels: Mapping[str, RoleRun]
    """By `RoleTask.level`."""

    def boundaries(self, *, resolved: bool) -> Evaluation:
        """Score spans without roles. A gold span that matches no node counts as missed."""
        gold = (
            [Argument(_ANY, (span,)) for argument in p.arguments for span in argument.spans]
            for sentence in self._sentences()
            for p in sentence.propositions
        )
        nodes = self.boundary["kept"] if resolved else self.boundary["accepted"]
        found = self._arguments(nodes, [_ANY] * sum(map(len, nodes)))
        return evaluate(self._with(gold), self._with(found))

    def classification(self) -> Evaluation:
        """Score roles on the gold nodes. Each node has one answer, so F1 is accuracy."""
        return self._on_gold_nodes(self._truths(), self._roles("gold"))

    def groups(self) -> Evaluation:
        """Score the top of a hierarchy on the gold nodes."""
        return self._on_gold_nodes(map(group_of, self._truths()), self.levels["groups"]["gold"])

    def group_machine(self, group: str) -> Score:
        """Score one of the top level's one-vs-all machines by itself."""
        pairs = zip(self._truths(), self.levels["groups"]["votes"], strict=True)
        accepted = [group_of(truth) for truth, votes in pairs if group in votes]
        correct, members = accepted.count(group), list(map(group_of, self._truths())).count(group)
        return Score(correct, excess=len(accepted) - correct, missed=members - correct)

    def inside(self, group: str) -> Evaluation:
        """Score a group's classifier on the gold nodes of that group."""
        truths = [truth if group_of(truth) == group else None for truth in self._truths()]
        pairs = zip(truths, self.levels[group]["gold"], strict=True)
        return self._on_gold_nodes(truths, (answer if truth else None for truth, answer in pairs))

    def complete(self) -> Evaluation:
        """Score the whole task, as `arsrl evaluate` does."""
        roles = iter(self._roles("found"))
        arguments = (
            joined(item.frame.parse, [Piece(node, next(roles), 0.0, None) for node in nodes])
            for item, nodes in zip(self.dev, self.boundary["kept"], strict=True)
        )
        return evaluate(self._sentences(), self._with(arguments))

    def _truths(self) -> list[str]:
        return [role for item in self.dev for role in item.roles]

    def _roles(self, nodes: Literal["gold", "found"]) -> list[str]:
        if "roles" in self.levels:
            return self.levels["roles"][nodes]
        groups = self.levels["groups"][nodes]
        return [self.levels[group][nodes][place] for place, group in enumerate(groups)]

    def _sentences(self) -> Iterator[Sentence]:
        return (parse.sentence for parse, _ in groupby(item.frame.parse for item in self.dev))

    def _with(self, arguments: Iterable[list[Argument]]) -> Iterator[Sentence]:
        """Give each predicate in turn other arguments."""
        remaining = iter(arguments)
        for sentence in self._sentences():
            new = [replace(p, arguments=tuple(next(remaining))) for p in sentence.propositions]
            yield replace(sentence, propositions=tuple(new))

    def _arguments(self, nodes: Nodes, labels: Iterable[str | None]) -> Iterator[list[Argument]]:
        """Make an argument of each node that has a label."""
        remaining = iter(labels)
        for item, own in zip(self.dev, nodes, strict=True):
            span = item.frame.parse.span
            yield [Argument(label, (span(node),)) for node in own if (label := next(remaining))]

    def _on_gold_nodes(
        self, truths: Iterable[str | None], answers: Iterable[str | None]
    ) -> Evaluation:
        nodes = [list(item.frame.candidates) for item in self.dev]
        return evaluate(*(self._with(self._arguments(nodes, side)) for side in (truths, answers)))


def run_trials(recipes: Mapping[str, Recipe], split: Split, runs: Runs) -> dict[str, Trial]:
    """Train and apply the boundary classifiers of all the recipes, and then their role ones."""
    alone = [replace(recipe, roles=recipe.boundary_stage, groups={}) for recipe in recipes.values()]
    boundaries = dict(zip(recipes, runs.results("boundaries", run_boundary, alone), strict=True))
    seen = {group_of(role) for item in split.train for role in item.roles}
    tasks = {
        (name, level): RoleTask(stage, level, boundaries[name]["kept"])
        for name, recipe in recipes.items()
        for level, stage in _levels(recipe, seen).items()
    }
    levels: dict[str, dict[str, RoleRun]] = {name: {} for name in recipes}
    results = runs.results("roles", run_roles, list(tasks.values()))
    for (name, level), result in zip(tasks, results, strict=True):
        levels[name][level] = result
    return {name: Trial(split.dev, boundaries[name], levels[name]) for name in recipes}


def _levels(recipe: Recipe, seen: set[str]) -> dict[str, Stage]:
    if not recipe.groups:
        return {"roles": recipe.roles}
    return {"groups": recipe.roles} | {g: stage for g, stage in recipe.groups.items() if g in seen}
