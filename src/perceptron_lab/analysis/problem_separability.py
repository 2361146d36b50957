"""Whether a learner could get every example right, with two classes or with more."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np

from perceptron_lab.analysis.margin import TINY
from perceptron_lab.analysis.separability import ExactRow, Separability, separability
from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.formulas.tree import operators_in
from perceptron_lab.rules.paper import as_fraction
from perceptron_lab.rules.problem import Problem

MOST_COMPARED = 2_000_000  # entries in the table that compares each row's class with the others
MOST_PAIRS = 5  # of classes, to try where that table is too large or gives no verdict


def separability_of(problem: Problem, fixed_bias: float | None) -> Separability:
    """Whether the problem's learner could get every example right."""
    learner, X = problem.learner, problem.X
    exact_row = problem.examples.exact_row or (lambda i: list(map(as_fraction, X[i].tolist())))
    if problem.layout.outputs > 1:
        return of_several_classes(problem, exact_row)
    tie = problem.hyperparameters.tie if "threshold" in operators_in(learner.h) else "mistake"
    positive = problem.F[:, 0] == 1
    return separability(
        X, positive, tie, fixed_bias, with_margin=not learner.kernel, exact_row=exact_row
    )


def of_several_classes(problem: Problem, exact_row: ExactRow) -> Separability:
    """The verdict where each class has a unit, and the greatest z wins."""
    X, own, units = problem.X, problem.F.argmax(axis=1), problem.layout.outputs
    radius = float(np.sqrt(problem.examples.squared_lengths.max()))
    found = Separability(None, None, None, radius, (), False)
    if problem.hyperparameters.fixed_bias:
        return found
    if X.size * units**2 <= MOST_COMPARED:
        found = replace(of_all_classes(X, own, units, exact_row), radius=radius)
    if found.separable is None and (witness := inseparable_pair(X, own, exact_row)):
        return replace(found, separable=False, witness=witness)
    return found


def inseparable_pair(X: Floats, own: Ints, exact_row: ExactRow) -> tuple[int, ...]:
    """A witness that two of the classes cannot be told apart, if one is found among the nearest."""
    rows_of = [np.flatnonzero(own == k) for k in np.flatnonzero(np.bincount(own))]
    means = np.array([X[rows].mean(axis=0) for rows in rows_of])
    means /= np.maximum(X[:: 1 + len(X) // 1000].std(axis=0), 1e-9 * np.abs(means).max() + TINY)
    pairs = list(combinations(range(len(rows_of)), 2))
    pairs.sort(key=lambda pair: np.linalg.norm(means[pair[0]] - means[pair[1]]))

    def among(rows: Ints, k: int) -> list[Fraction]:
        return exact_row(int(rows[k]))

    for first, second in pairs[:MOST_PAIRS]:
        rows = np.sort(np.append(rows_of[first], rows_of[second]))
        found = separability(
            X[rows],
            np.isin(rows, rows_of[first]),  # the first class wins a tie
            "positive",
            with_margin=False,
            exact_row=partial(among, rows),
            may_add_bias=False,
        )
        if found.separable is False:
            return tuple(int(rows[k]) for k in found.witness)
    return ()


def of_all_classes(X: Floats, own: Ints, units: int, exact_row: ExactRow) -> Separability:
    """Kesler's construction: a row for each example and each class that it must beat."""
    rows, rivals = np.nonzero(np.arange(units) != own[:, None])
    wins_tie = own[rows] < rivals  # these are the "positive" rows, which need only z ≥ 0
    signs = np.eye(units, dtype=int)[own[rows]] - np.eye(units, dtype=int)[rivals]
    signs *= np.where(wins_tie, 1, -1)[:, None]
    compared = (signs[:, :, None] * X[rows, None, :]).reshape(len(rows), -1)

    def exact(k: int) -> list[Fraction]:
        x = exact_row(int(rows[k]))
        return [Fraction(0), *(sign * value for sign in signs[k].tolist() for value in x)]

    table = np.column_stack([np.zeros(len(rows)), compared])
    found = separability(
        table, wins_tie, "positive", with_margin=False, exact_row=exact, may_add_bias=False
    )
    witness = tuple(sorted({int(rows[k]) for k in found.witness}))
    weights = None if found.weights is None else found.weights[1:]
    return replace(found, weights=weights, witness=witness)
