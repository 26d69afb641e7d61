"""Section 4 of Moschitti, Giuglea, Coppola and Basili (2005): a flat labeler and a hierarchy."""

from collections.abc import Mapping
from dataclasses import replace

from arsrl.evaluation import Score, f1_difference
from arsrl.experiments.plots import Panel
from arsrl.experiments.tables import Cell, Finding, Table, rates, verdict
from arsrl.experiments.trials import Trial
from arsrl.labeling.recipe import GROUPS, Recipe, load_recipe

TITLE = "Moschitti, Giuglea, Coppola and Basili (2005)"

_FLAT, _PLAIN, _TREES = "flat", "hierarchy, poly3", "hierarchy, SCF and PAF"
_ROLES, _TRAINING, _LABELING = "Role accuracy", "Training seconds", "Labeling seconds"
_SIMILAR = 1.0
"""Points of accuracy. The paper calls a loss of 0.46 similar."""
_NOISE = 0.1
"""The share by which we let two timings of the same work differ."""

PLOTS = {"hierarchy": [Panel("systems", _ROLES), Panel("costs", _TRAINING, bars=True)]}


def recipes() -> dict[str, Recipe]:
    flat = load_recipe("moschitti2005")
    # Under one name, the three share the run of their boundary classifier.
    trees = replace(load_recipe("moschitti2005-hierarchical"), name=flat.name)
    return {_FLAT: flat, _PLAIN: trees.with_kernel("poly3"), _TREES: trees}


def tables(trials: Mapping[str, Trial]) -> dict[str, Table]:
    roles = {name: trial.classification() for name, trial in trials.items()}
    complete = {name: trial.complete() for name, trial in trials.items()}
    plain, trees = trials[_PLAIN], trials[_TREES]
    costs = {name: _cost(trial) for name, trial in trials.items()}
    groups = [group for group in GROUPS if group in plain.levels]
    inside = {group: (plain.inside(group), trees.inside(group)) for group in groups}

    findings: list[dict[str, Cell]] = []

    def claim(text: str, measure: str, result: Cell) -> None:
        findings.append({"Claim": text, "Measure": measure, "Result": result})

    for name in (_PLAIN, _TREES):
        as_accurate = Finding(f1_difference(roles[name], roles[_FLAT]), -_SIMILAR)
        claim(f"As accurate as flat: {name}", _ROLES, as_accurate)
        for measure in (_TRAINING, _LABELING):
            claim(
                f"Cheaper than flat: {name}", measure, _cheaper(costs[name], costs[_FLAT], measure)
            )
    for group, (without, with_trees) in inside.items():
        if any(without.overall):
            helps = Finding(f1_difference(with_trees, without))
            claim(f"{'SCF' if group == 'AX' else 'PAF'} helps {group}", "Accuracy inside it", helps)

    phases = {
        "1. Boundaries": plain.boundaries(resolved=False),
        "2. Overlaps resolved": plain.boundaries(resolved=True),
        "3. Groups, on gold boundaries": plain.groups(),
        "3 and 4. Roles, on gold boundaries": roles[_PLAIN],
        "1 to 4. The complete task": complete[_PLAIN],
    }
    return {
        "findings": Table(
            "Findings",
            f"A hierarchy is as accurate if its whole interval is above -{_SIMILAR:g}. A kernel "
            f"helps if its interval is above 0. Times within {_NOISE:.0%} count as the same.",
            findings,
        ),
        "phases": Table(
            "The four phases",
            "With poly3 throughout. The first two phases are the flat labeler's too.",
            [{"Phase": phase} | rates(result.overall) for phase, result in phases.items()],
        ),
        "groups": Table(
            "Table 2: each group, on gold boundaries",
            "Phase 3 is the group's own one-vs-all machine. Phase 4 is its role classifier on the "
            "group's gold members, with poly3 and then with the tree kernel added.",
            [
                {
                    "Group": group,
                    "Training": plain.levels[group]["cost"]["examples"],
                    "Development": without.overall.correct + without.overall.missed,
                    "Phase 3 F1": _f1(plain.group_machine(group)),
                    "Phase 4 accuracy": _f1(without.overall),
                    "With SCF or PAF": _f1(with_trees.overall),
                }
                for group, (without, with_trees) in inside.items()
            ],
        ),
        "systems": Table(
            "Flat against hierarchical: accuracy",
            "Role accuracy is on gold boundaries. The other figures are for the complete task.",
            [
                {
                    "System": name,
                    _ROLES: roles[name].overall.f1,
                    f"{_ROLES} less flat": f1_difference(roles[name], roles[_FLAT]),
                    **rates(complete[name].overall),
                    "F1 less flat": f1_difference(complete[name], complete[_FLAT]),
                }
                for name in trials
            ],
        ),
        "costs": Table(
            "Flat against hierarchical: time",
            "CPU time of the role classifiers with their feature extraction, from one run. "
            "Labeling is of the gold boundaries. The boundary classifier that all three share took "
            f"{plain.boundary['cost']['training_seconds']:.0f} seconds to train.",
            [{"System": name, **cost} for name, cost in costs.items()],
        ),
    }


def _cheaper(cost: Mapping[str, float], flat: Mapping[str, float], measure: str) -> str:
    """Judge the claim that a hierarchy takes less time.

    >>> _cheaper({"s": 3}, {"s": 4}, "s"), _cheaper({"s": 3.9}, {"s": 4}, "s")
    ('×0.75 holds', '×0.97 undecided')
    """
    if not flat[measure]:  # Quicker than the clock ticks.
        return "undecided"
    ratio = cost[measure] / flat[measure]
    return f"×{ratio:.2f} {verdict(1 - ratio - _NOISE, 1 - ratio + _NOISE, 0)}"


def _f1(score: Score) -> float | None:
    return score.f1 if any(score) else None


def _cost(trial: Trial) -> dict[str, float]:
    costs = [run["cost"] for run in trial.levels.values()]
    return {
        _TRAINING: sum(cost["training_seconds"] for cost in costs),
        _LABELING: sum(cost["labeling_seconds"] for cost in costs),
        "Support vectors": sum(cost["support_vectors"] for cost in costs),
    }
