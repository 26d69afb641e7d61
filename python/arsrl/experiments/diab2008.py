"""Section 4 of Diab, Moschitti and Pighin (2008): eleven kernels on each part of the task."""

from collections.abc import Mapping

from arsrl.evaluation import f1_difference
from arsrl.experiments.plots import Panel
from arsrl.experiments.tables import Cell, Finding, Table, rates
from arsrl.experiments.trials import Trial
from arsrl.labeling.recipe import Recipe, load_recipe

TITLE = "Diab, Moschitti and Pighin (2008)"

_BEST = "ast+east+poly3"
_WITH_TREES = ("ast", "east", "ast+poly3", "east+poly3", _BEST)
_TABLE_3 = ("poly3", *_WITH_TREES)
_KERNELS = (*(f"poly{degree}" for degree in range(1, 7)), *_WITH_TREES)
_BOUNDARY, _ROLES, _COMPLETE = "Boundary F1", "Role accuracy", "Complete F1"
_CLAIMS = (
    ("Conjunctions help", "poly3", "poly1"),
    ("High degrees hurt", "poly3", "poly6"),
    ("EAST beats AST", "east", "ast"),
    ("EAST beats AST", "east+poly3", "ast+poly3"),
    ("The sum beats its parts", _BEST, "poly3"),
    ("The sum beats its parts", _BEST, "ast"),
    ("The sum beats its parts", _BEST, "east"),
)

PLOTS = {
    "figure5": [Panel("figure5", _BOUNDARY)],
    "figure6": [Panel("figure6", _ROLES), Panel("figure6", _COMPLETE)],
}


def recipes() -> dict[str, Recipe]:
    return {kernel: load_recipe("diab2008", kernel=kernel) for kernel in _KERNELS}


def tables(trials: Mapping[str, Trial]) -> dict[str, Table]:
    boundary = {kernel: trial.boundaries(resolved=False) for kernel, trial in trials.items()}
    roles = {kernel: trial.classification() for kernel, trial in trials.items()}
    complete = {kernel: trial.complete() for kernel, trial in trials.items()}
    measures = {_BOUNDARY: boundary, _ROLES: roles, _COMPLETE: complete}

    def against_poly3(measure: str, kernel: str) -> dict[str, Cell]:
        own, baseline = measures[measure][kernel], measures[measure]["poly3"]
        return {measure: own.overall.f1, f"{measure} less poly3": f1_difference(own, baseline)}

    return {
        "findings": Table(
            "Findings",
            "A claim holds if its whole interval is above 0, and fails if it is all below.",
            [
                {"Claim": claim, "Kernels": f"{better} less {worse}"}
                | {
                    name: Finding(f1_difference(m[better], m[worse]))
                    for name, m in measures.items()
                }
                for claim, better, worse in _CLAIMS
            ],
        ),
        "figure5": Table(
            "Figure 5: boundary detection",
            "The boundary classifier alone, before overlaps are resolved.",
            [{"Kernel": kernel} | against_poly3(_BOUNDARY, kernel) for kernel in trials],
        ),
        "figure6": Table(
            "Figure 6: role classification and the complete task",
            "Role accuracy is on gold boundaries. The complete task uses one kernel throughout.",
            [
                {"Kernel": k} | against_poly3(_ROLES, k) | against_poly3(_COMPLETE, k)
                for k in trials
            ],
        ),
        "table3": Table(
            "Table 3: the complete task",
            "Scored as in CoNLL-2005.",
            [{"Kernel": kernel} | rates(complete[kernel].overall) for kernel in _TABLE_3],
        ),
        "table4": Table(
            "Table 4: each role",
            f"The complete task with {_BEST}.",
            [
                {"Role": role, "Gold": score.correct + score.missed, **rates(score)}
                for role, score in complete[_BEST].roles.items()
            ],
        ),
    }
