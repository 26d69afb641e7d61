"""Scores of predicted roles against gold ones, counted as in the CoNLL-2005 shared task."""

from arsrl.evaluation.bootstrap import Difference, f1_difference
from arsrl.evaluation.scorer import evaluate
from arsrl.evaluation.scores import Evaluation, Score

__all__ = ["Difference", "Evaluation", "Score", "evaluate", "f1_difference"]
