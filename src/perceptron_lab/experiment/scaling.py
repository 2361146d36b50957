"""Standardised features and targets, and the way back to the file's own units."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.hypothesis import matrices
from perceptron_lab.rules.problem import Problem

TINY = 1e-100  # a smaller spread counts as none


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises each column: it takes away its centre, and divides by its spread."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, columns: Floats) -> Scaling:
        columns = columns if len(columns) else np.zeros((1, columns.shape[1]))
        constant = np.ptp(columns, axis=0) < TINY
        centre = np.where(constant, columns[0], columns.mean(axis=0))
        return cls(centre, np.where(constant, 1.0, columns.std(axis=0)))

    @classmethod
    def of_targets(cls, F: Floats) -> Scaling:
        """All share one spread, so that each counts in the error as it did before."""
        each = cls.of(F)
        return cls(each.centre, np.full_like(each.spread, np.sqrt(np.mean(each.spread**2))))

    def fits(self, columns: int) -> bool:
        """Whether it can be used on so many columns. One from a damaged file may not."""
        return len(self.centre) == len(self.spread) == columns and bool(all(self.spread > TINY))

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.centre


def unscaled_weights(
    problem: Problem, w: Floats, x0: int, features: Scaling | None, targets: Scaling | None
) -> Floats | None:
    """The weights that give the same h from the file's own numbers. `w` may be a stack of them."""
    if not x0 or problem.learner.kernel:  # there is no bias to take up the shift
        return None
    layers = matrices(problem, w.copy())
    if features:
        layers[0][..., 1:] /= features.spread
        layers[0][..., 0] -= x0 * (layers[0][..., 1:] @ features.centre)
    if targets:
        layers[-1] *= targets.spread[:, None]
        layers[-1][..., 0] += x0 * targets.centre
    return np.concatenate([W.reshape(*w.shape[:-1], -1) for W in layers], axis=-1) + 0.0
