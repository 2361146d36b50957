"""A sigmoid unit's minimum, by Newton's method: the yardstick that descent is held against."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.analysis.curvature import free_columns
from perceptron_lab.arrays import Floats
from perceptron_lab.rules import hypothesis, rule
from perceptron_lab.rules.problem import Problem

MOST_WORK = 5e8  # rows × weights²


@dataclass(frozen=True, eq=False)
class Minimum:
    weights: Floats
    error: float
    flattest: float  # the least curvature there, as the rule feels it


def minimum(problem: Problem, start: Floats) -> Minimum | None:
    """The true minimum downhill of `start`; None if the error falls for ever, or X is too large."""
    X, f, w = free_columns(problem), problem.F[:, 0], start.copy()
    norms = np.linalg.norm(X, axis=0)
    if X.size * X.shape[1] > MOST_WORK or not norms.any():
        return None
    norms[norms == 0] = 1
    Q, sizes, V = np.linalg.svd(X / norms, full_matrices=False)
    real = sizes > 1e-12 * sizes[0]
    Q, to_weights = Q[:, real], V[real].T / sizes[real] / norms[:, None]  # X·to_weights = Q
    z = problem.X @ w

    def error(z: Floats) -> float:
        return float(hypothesis.losses(problem, z, f).mean())

    for _ in range(100):
        h = hypothesis.activate(rule.SIGMOID, z)
        slope = h * (1 - h)
        delta, bend = f - h, slope
        if not problem.task.log_loss:
            delta, bend = delta * slope, slope * (slope - delta * (1 - 2 * h))
        bends, directions = np.linalg.eigh(Q.T @ (Q * bend[:, None]))
        if np.abs(bends).min() < 1e-13:
            return None
        move = directions @ (directions.T @ (Q.T @ delta) / np.abs(bends))  # downhill at a saddle
        shift = Q @ move
        if np.abs(shift).max() < 1e-5:
            softest = np.linalg.norm(to_weights @ directions / np.sqrt(np.abs(bends)), 2)
            return Minimum(w, error(z), 1 / softest**2 / len(f)) if bends[0] > 0 else None
        share, before = min(1, (2 + np.abs(z).max()) / np.abs(shift).max()), error(z)
        while share > 1e-6 and error(z + share * shift) > before:
            share /= 2
        z = z + share * shift
        w[len(w) - len(norms) :] += share * to_weights @ move
    return None
