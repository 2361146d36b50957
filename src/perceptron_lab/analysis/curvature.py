"""How sharply the error curves, which decides how large α may be."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.problem import Problem


@dataclass(frozen=True)
class Curvature:
    """The extreme second derivatives of a linear unit's squared error."""

    steepest: float  # of one update's error: a linear unit is stable for α < 2 / steepest
    flattest: float  # of one example's error, on average: it sets the pace of descent
    spread: float  # λ_max / λ_min of XᵀX: large when features are badly scaled


def free_columns(problem: Problem) -> Floats:
    """The inputs whose weights can move."""
    return problem.X[:, 1:] if problem.hyperparameters.fixed_bias else problem.X


def extreme_eigenvalues(X: Floats) -> tuple[float, float]:
    """The greatest eigenvalue of XᵀX, and the least that is not 0."""
    gram = X.T @ X
    # The least λ is lost in rounding beside the greatest, so it is found from the inverse.
    used = np.flatnonzero(gram.diagonal() > 1e-200)
    norms = np.sqrt(gram.diagonal()[used])
    eigenvalues, directions = np.linalg.eigh(gram[np.ix_(used, used)] / np.outer(norms, norms))
    real = eigenvalues > 1e-13 * eigenvalues[-1]  # the others change no h
    root = directions[:, real] / np.sqrt(eigenvalues[real]) / norms[:, None]
    return float(np.linalg.eigvalsh(gram)[-1]), float(1 / np.linalg.eigvalsh(root.T @ root)[-1])


def condition_number(X: Floats) -> float:
    greatest, least = extreme_eigenvalues(X)
    return greatest / least


def curvature(problem: Problem) -> Curvature:
    X, given, m = free_columns(problem), problem.hyperparameters, problem.m
    lengths = np.einsum("ij,ij->i", X, X)
    if lengths.max(initial=0) < 1e-200:
        return Curvature(1.0, 1.0, 1.0)
    greatest, least = extreme_eigenvalues(X)
    if given.batch >= m:
        steepest = greatest / m if given.mean else greatest
    else:
        steepest = min(greatest, lengths.max() * (1 if given.mean else given.batch))
    return Curvature(float(steepest), least / m, greatest / least)
