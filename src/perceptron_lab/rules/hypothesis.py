"""h and the error on many examples at once, for plots and verdicts.

`w` may be one vector of weights or a stack of them; results are stacked likewise.
"""

from itertools import pairwise

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.rules import rule
from perceptron_lab.rules.problem import Problem

CHUNK = 1 << 16  # signals worked on at a time, so that they stay in the processor's cache


def activate(unit: int, z: Floats) -> Floats:
    if unit == rule.SIGMOID:
        return 0.5 + 0.5 * np.tanh(0.5 * z)
    if unit == rule.TANH:
        return np.tanh(z)
    return np.maximum(z, 0) if unit == rule.RELU else z


def matrices(problem: Problem, w: Floats) -> list[Floats]:
    """Each layer's weights, with a row for each unit."""
    sizes, at, found = problem.sizes, 0, []
    for below, units in pairwise(sizes):
        end = at + units * (below + 1)
        found.append(w[..., at:end].reshape(*w.shape[:-1], units, below + 1))
        at = end
    return found


@np.errstate(over="ignore", invalid="ignore")
def sums(problem: Problem, w: Floats, X: Floats, reach: float | None = None) -> Floats:
    """The output units' z, as outputs × examples. A threshold's ties are exactly 0.

    `reach` is a bound on every |x_j|, where one is known.
    """
    if problem.layers is None:
        z = w @ X.T
        if problem.unit == rule.THRESHOLD:
            largest = np.abs(w).sum(axis=-1).max() * (reach or np.abs(X).max(initial=0))
            if np.abs(z).min(initial=np.inf) <= rule.ROUNDING * largest:
                z[np.abs(z) <= rule.ROUNDING * (np.abs(w) @ np.abs(X.T))] = 0
        return z[..., None, :]
    first, *others = matrices(problem, w)
    z = first @ X.T
    for W in others:
        z = W[..., 1:] @ activate(problem.layers.hidden, z) + W[..., :1] * X[:, 0]
    return z


def outputs(problem: Problem, z: Floats, f: Floats) -> Floats:
    """h, from z. Only the tie rule `mistake` looks at f."""
    if problem.unit != rule.THRESHOLD:
        return activate(problem.unit, z)
    task = problem.task
    on_tie = f != 1 if task.tie == rule.TIE_MISTAKE else task.tie == rule.TIE_POSITIVE
    return np.where((z > 0) | ((z == 0) & on_tie), 1.0, task.low)


def mistakes(problem: Problem, z: Floats, f: Floats) -> Flags:
    """Where a threshold's h is not f."""
    tie = problem.task.tie
    wrong: Flags = (z >= 0 if tie == rule.TIE_POSITIVE else z > 0) != (f == 1)
    if tie == rule.TIE_MISTAKE:
        wrong |= z == 0
    return wrong


def losses(problem: Problem, z: Floats, f: Floats) -> Floats:
    if problem.unit == rule.THRESHOLD:
        return np.asarray(mistakes(problem, z, f), float)
    if problem.task.log_loss:
        return f * np.logaddexp(0, -z) + (1 - f) * np.logaddexp(0, z)
    return (f - activate(problem.unit, z)) ** 2


@np.errstate(over="ignore", invalid="ignore")
def errors(problem: Problem, w: Floats, X: Floats, F: Floats) -> Floats:
    """The mean loss over the examples, summed over the outputs."""
    total = np.zeros(w.shape[:-1])
    rows = max(64, CHUNK // (total.size * max(problem.sizes[1:])))
    reach = float(problem.task.reach.max()) if X is problem.X else None
    loss = mistakes if problem.unit == rule.THRESHOLD else losses
    for at in range(0, len(X), rows):
        z = sums(problem, w, X[at : at + rows], reach)
        total += loss(problem, z, F[at : at + rows].T).sum(axis=(-2, -1))
    return np.nan_to_num(total / max(len(X), 1), nan=np.finfo(float).max)


def error(problem: Problem, w: Floats) -> float:
    """The empirical error."""
    return float(errors(problem, w, problem.X, problem.F))
