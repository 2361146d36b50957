"""The least error of one layer of units, by Newton's method: what descent is held against.

A penalty counts as part of the error. Corners, as in a hinge or an L1 penalty, are rounded off,
and then less and less so.
"""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.analysis.curvature import free_columns
from perceptron_lab.arrays import Floats
from perceptron_lab.formulas.derivative import derivative
from perceptron_lab.formulas.parsing import parse
from perceptron_lab.formulas.tree import (
    Formula,
    Name,
    Number,
    apply,
    operators_in,
    parts,
    replaced,
    size,
)
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.learner import CORNERS, JUMPS, is_joint
from perceptron_lab.rules.problem import Problem

MOST_WORK = 5e8  # rows × weights²
LARGEST_LOSS = 60  # operations: the second derivative of a longer formula is too long
ROUNDED = {
    "abs": "sqrt(u^2 + radius^2)",
    "max": "(u + v + sqrt((u - v)^2 + radius^2))/2",
    "min": "(u + v - sqrt((u - v)^2 + radius^2))/2",
}
RADII = [10.0**-k for k in range(8)]


@dataclass(frozen=True, eq=False)
class Minimum:
    """Where the error is least."""

    weights: Floats
    error: float  # with the penalty
    flattest: float  # the least curvature there, as the rule feels it


def objective(problem: Problem, w: Floats) -> float:
    """What descent brings down: the error, or a perceptron's hinge loss, and any penalty."""
    learner = problem.learner
    if learner.loss or not (learner.penalties and learner.descended_loss):
        return hypothesis.error(problem, w) + float(hypothesis.penalty(problem, w))
    z = hypothesis.sums(problem, w, problem.X)
    losses = hypothesis.of_examples(problem, learner.descended_loss, z, problem.F.T)
    return float(losses.sum() / max(problem.m, 1) + hypothesis.penalty(problem, w))


def can_search(problem: Problem) -> bool:
    """Whether the loss is known and smooth enough, and the problem small enough, for the search."""
    learner, layout = problem.learner, problem.layout
    if not learner.descended_loss or layout.is_network or learner.is_surface or learner.kernel:
        return False
    loss = hypothesis.in_terms_of_z(learner.descended_loss, learner.h)
    corners = sum(getattr(part, "operator", "") in CORNERS for part in parts(loss))
    simple = size(loss) * 2**corners <= LARGEST_LOSS and not operators_in(loss) & JUMPS
    return simple and problem.m * layout.weight_count**2 <= MOST_WORK


def rounded_off(formula: Formula, radius: float) -> Formula:
    """The formula with each corner replaced by a curve of this radius."""

    def build(operator: str, *operands: Formula) -> Formula:
        if operator not in ROUNDED:
            return apply(operator, *operands)
        values: dict[Formula, Formula] = dict(zip(map(Name, "uv"), operands, strict=False))
        pattern = parse(ROUNDED[operator], ("u", "v", "radius"))
        return replaced(pattern, {**values, Name("radius"): Number(radius)})

    return replaced(formula, {}, build)


class Search:
    """In coordinates v that make the columns orthonormal: the free weights move by v·Tᵀ."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        self.problem = problem
        learner, X = problem.learner, free_columns(problem)
        self.W = hypothesis.matrices(problem, start.copy())[0]
        norms = np.linalg.norm(X, axis=0)
        norms[norms == 0] = 1
        ridge = np.eye(len(norms))[: len(norms) if learner.penalties else 0] / 1000
        _, sizes, V = np.linalg.svd(np.vstack([X / norms, ridge]), full_matrices=False)
        real = sizes > 1e-12 * sizes[0]
        self.T = np.zeros((problem.X.shape[1], real.sum()))
        self.T[-len(norms) :] = V[real].T / sizes[real] / norms[:, None]
        self.Q = problem.X @ self.T
        self.slope = learner.loss_slope or 1
        self.strength = hypothesis.penalty_share(problem) * problem.m / self.slope
        # Adding the same to every unit's z changes no softmax, so these directions are flat.
        free_bias = not problem.hyperparameters.fixed_bias
        self.flat_directions = 0
        if is_joint(learner.h):
            self.flat_directions = int(free_bias if learner.penalties else real.sum())

    def round_off(self, radius: float) -> None:
        """Prepare the loss and its two derivatives, with corners of this radius."""
        self.radius = radius
        learner = self.problem.learner
        assert learner.descended_loss
        self.loss = rounded_off(hypothesis.in_terms_of_z(learner.descended_loss, learner.h), radius)
        self.delta = hypothesis.in_terms_of_z(learner.delta, learner.h)
        if learner.has_ties:
            self.delta = apply("negative", derivative(self.loss, "z"))
        self.second_derivative = apply("negative", derivative(self.delta, "z"))

    def at(self, formula: Formula, W: Floats) -> Floats:
        return hypothesis.of_examples(self.problem, formula, W @ self.problem.X.T, self.problem.F.T)

    def penalty(self, W: Floats) -> tuple[float, Floats, Floats]:
        """The penalty, with its first and second derivative for each weight but the biases."""
        given, w = self.problem.hyperparameters, W[:, 1:]
        l1, l2 = self.strength * given.l1, self.strength * given.l2
        length = np.hypot(w, self.radius)  # |w|, rounded off
        value = float((l2 / 2 * w * w + l1 * length).sum())
        return value, l2 * w + l1 * w / length, l2 + l1 * self.radius**2 / length**3

    def total(self, W: Floats) -> float:
        return float(self.at(self.loss, W).sum()) / self.slope + self.penalty(W)[0]

    def hessian(self, penalty_curvatures: Floats) -> Floats:
        Q, T, units = self.Q, self.T[1:], range(len(self.W))
        h = self.problem.learner.h
        if is_joint(h):
            p = self.at(h, self.W)
            curvatures = [[p[k] * ((k == j) - p[j]) for j in units] for k in units]
        else:
            own = self.at(self.second_derivative, self.W)
            curvatures = [[own[k] * (k == j) for j in units] for k in units]
        blocks = [[Q.T @ (Q * each[:, None]) for each in row] for row in curvatures]
        for k in units:
            blocks[k][k] += T.T @ (T * penalty_curvatures[k][:, None])
        return np.block(blocks)

    def descend(self) -> float | None:
        """Go to the minimum, and give the least curvature there. None if there is no minimum."""
        learner = self.problem.learner
        has_floor = learner.penalties or learner.has_ties  # it is not flat for want of a minimum
        for _ in range(100):
            _, slopes, penalty_curvatures = self.penalty(self.W)
            push = (self.at(self.delta, self.W) @ self.Q - slopes @ self.T[1:]).ravel()
            hessian = self.hessian(penalty_curvatures)
            if not np.isfinite(hessian).all():
                return None
            curvatures, directions = np.linalg.eigh(hessian)
            curvatures, directions = (
                curvatures[self.flat_directions :],
                directions[:, self.flat_directions :],
            )
            if np.abs(curvatures).min() < 1e-13 and not has_floor:
                return None
            sizes = np.maximum(np.abs(curvatures), 1e-13)  # so it goes downhill at a saddle
            move = directions @ (directions.T @ push / sizes)
            change = move.reshape(len(self.W), -1) @ self.T.T
            before = self.total(self.W)
            largest_z = np.abs(self.W @ self.problem.X.T).max()
            shift_of_z = np.abs(change @ self.problem.X.T).max()
            if has_floor:
                has_arrived = push @ move <= 1e-10 * abs(before)
            else:
                has_arrived = shift_of_z < 1e-5 * (max(largest_z, 1) if learner.is_linear else 1)
            if has_arrived:
                return self.flattest(sizes, directions) if curvatures[0] > 0 or has_floor else None
            # A long move could land on a sigmoid's flat end. Halve any that does not go downhill.
            share = 1.0 if learner.is_linear else min(1, (2 + largest_z) / shift_of_z)
            while share > 1e-18 and not self.total(self.W + share * change) <= before:
                share /= 2
            self.W = self.W + share * change
        return None

    def flattest(self, sizes: Floats, directions: Floats) -> float:
        """The least curvature in the weights' own coordinates, from the Hessian's eigenvectors."""
        inverse_root = (directions / np.sqrt(sizes)).reshape(len(self.W), -1, len(sizes))
        greatest = np.linalg.norm((self.T @ inverse_root).reshape(-1, len(sizes)), 2)
        return float(1 / greatest**2 / self.problem.m)


@np.errstate(all="ignore")
def minimum(problem: Problem, start: Floats) -> Minimum | None:
    """The true minimum downhill of `start`; None if the error falls for ever, or is not known."""
    if not can_search(problem) or not np.linalg.norm(free_columns(problem)):
        return None
    search = Search(problem, start)
    flattest: list[float | None] = []
    for radius in RADII if problem.learner.has_ties or problem.hyperparameters.l1 else [1.0]:
        search.round_off(radius)
        flattest.append(search.descend())
    if flattest[-1] is None:
        return None
    w = search.W.ravel()
    return Minimum(w, objective(problem, w), flattest[0] or flattest[-1])
