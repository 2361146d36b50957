"""What can be known of a problem without learning. Each fact is found when first wanted."""

import numpy as np

from perceptron_lab.analysis.curvature import curvature
from perceptron_lab.analysis.least_squares import least_squares
from perceptron_lab.analysis.newton import minimum
from perceptron_lab.analysis.separability import separability_of
from perceptron_lab.arrays import Floats
from perceptron_lab.rules.problem import Problem
from perceptron_lab.work import Background


def is_small(problem: Problem) -> bool:
    """Whether linear algebra on it takes no time to speak of."""
    return bool(problem.X.size * problem.X.shape[1] < 20_000)


class Facts:
    def __init__(self, problem: Problem, w: Floats) -> None:
        """Of the weights `w`, only the biases matter, and only if they are fixed."""
        X, f, layout, small = problem.X, problem.F[:, 0], problem.layout, is_small(problem)
        fixed = problem.hyperparameters.fixed_bias and not layout.is_network
        held, start = float(w[0]) if fixed else None, np.zeros(len(w))
        start[layout.biases] = w[layout.biases] if fixed else 0.0
        self.curvature = Background(lambda: curvature(problem), small)
        self.least_squares = Background(lambda: least_squares(X, f, held), small)
        self.minimum = Background(
            lambda: minimum(problem, start), small and problem.learner.is_plain
        )
        self.separability = Background(lambda: separability_of(problem, held))

    @property
    def pending(self) -> bool:
        return any(fact.pending for fact in vars(self).values())
