"""What can be known of a problem without learning. Each fact is found when first wanted."""

import numpy as np

from perceptron_lab.analysis.curvature import curvature
from perceptron_lab.analysis.least_squares import least_squares
from perceptron_lab.analysis.newton import minimum
from perceptron_lab.analysis.problem_separability import separability_of
from perceptron_lab.arrays import Floats
from perceptron_lab.rules.problem import Problem
from perceptron_lab.work import Background


def is_small(problem: Problem) -> bool:
    """Whether linear algebra on it takes no time to speak of."""
    return bool(problem.X.size * problem.X.shape[1] < 20_000)


class Facts:
    """Each attribute is a fact that is worked out in the background."""

    def __init__(self, problem: Problem, w: Floats) -> None:
        """Of the weights `w`, only the biases matter, and only if they are fixed."""
        X, f = problem.X, problem.F[:, 0]
        start, held = np.zeros(len(w)), None
        if problem.hyperparameters.fixed_bias and not problem.layout.is_network:
            start[problem.layout.biases] = w[problem.layout.biases]
            held = float(w[0])
        small = is_small(problem)
        self.curvature = Background(lambda: curvature(problem), small)
        self.least_squares = Background(lambda: least_squares(X, f, held), small)
        self.minimum = Background(
            lambda: minimum(problem, start), small and problem.learner.is_plain
        )
        self.separability = Background(lambda: separability_of(problem, held))

    @property
    def pending(self) -> bool:
        return any(fact.pending for fact in vars(self).values())
