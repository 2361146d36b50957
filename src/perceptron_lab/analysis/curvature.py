"""How sharply the error bends, which decides how large α may be."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.problem import Problem


@dataclass(frozen=True)
class Curvature:
    steepest: float  # of one update's error: a linear unit is stable for α < 2 / steepest
    flattest: float  # of one example's error, on average: it sets the pace of descent
    spread: float  # λ_max / λ_min of XᵀX: large when features are badly scaled


def free_columns(problem: Problem) -> Floats:
    """The inputs whose weights can move."""
    return problem.X[:, 1:] if problem.task.fixed_bias else problem.X


def curvature(problem: Problem) -> Curvature:
    X, task, m = free_columns(problem), problem.task, problem.m
    lengths = np.einsum("ij,ij->i", X, X)
    if lengths.max(initial=0) < 1e-200:
        return Curvature(1.0, 1.0, 1.0)
    gram = X.T @ X
    top = np.linalg.eigvalsh(gram)[-1]

    # The least λ is lost in rounding beside the greatest, so it is found from the inverse.
    used = np.flatnonzero(gram.diagonal() > 1e-200)
    norms = np.sqrt(gram.diagonal()[used])
    bends, directions = np.linalg.eigh(gram[np.ix_(used, used)] / np.outer(norms, norms))
    real = bends > 1e-13 * bends[-1]  # the others change no h
    root = directions[:, real] / np.sqrt(bends[real]) / norms[:, None]
    least = 1 / np.linalg.eigvalsh(root.T @ root)[-1]

    if task.batch >= m:
        steepest = top / m if task.mean else top
    else:
        steepest = min(top, lengths.max() * (1 if task.mean else task.batch))
    return Curvature(float(steepest), float(least / m), float(top) / float(least))
