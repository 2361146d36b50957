"""What can be known of a problem without learning. Each fact is found when first wanted."""

import numpy as np

from perceptron_lab.analysis.curvature import curvature
from perceptron_lab.analysis.least_squares import least_squares
from perceptron_lab.analysis.newton import minimum
from perceptron_lab.analysis.separability import separability
from perceptron_lab.rules import rule
from perceptron_lab.rules.problem import Problem
from perceptron_lab.work import Later


def is_small(problem: Problem) -> bool:
    """Whether linear algebra on it takes no time to speak of."""
    return bool(problem.X.size * problem.X.shape[1] < 20_000)


class Facts:
    def __init__(self, problem: Problem, bias: float) -> None:
        """`bias` is w₀, which matters only if it is fixed."""
        X, f, task, small = problem.X, problem.F[:, 0], problem.task, is_small(problem)
        held = bias if task.fixed_bias and problem.layers is None else None
        tie = task.tie if problem.unit == rule.THRESHOLD else rule.TIE_MISTAKE
        start = np.zeros(X.shape[1])
        start[0] = held or 0.0
        self.curvature = Later(lambda: curvature(problem), small)
        self.least_squares = Later(lambda: least_squares(X, f, held), small)
        self.minimum = Later(lambda: minimum(problem, start), small)
        self.separability = Later(lambda: separability(X, f == 1, tie, held))

    @property
    def pending(self) -> bool:
        return any(fact.pending for fact in vars(self).values())
