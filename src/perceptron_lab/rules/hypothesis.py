"""h and the error on many examples at once, for plots and verdicts.

`w` may be one vector of weights or a stack of them, and the results are stacked likewise.
z, h and f have a row for each output unit, and a column for each example.
"""

from functools import lru_cache
from math import ceil

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.formulas import arrays
from perceptron_lab.formulas.arithmetic import ROUNDING
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import Formula, operators_in, replaced
from perceptron_lab.rules import paper
from perceptron_lab.rules.learner import H
from perceptron_lab.rules.problem import Problem

CHUNK = 1 << 16  # signals worked on at a time, so that they stay in the processor's cache
MOST_EXACT_SUMS = 10_000  # in one call, since each is worked out in Python
LARGEST = 1e308  # stands for an error that is infinite, or no number


def matrices(problem: Problem, w: Floats) -> list[Floats]:
    """Each layer's weights, with a row for each unit."""
    return [
        w[..., first : first + units * width].reshape(*w.shape[:-1], units, width)
        for units, width, first, _ in problem.layout.layers
    ]


@np.errstate(over="ignore", invalid="ignore")
def layer_sums(problem: Problem, w: Floats, X: Floats) -> list[Floats]:
    """Every layer's z."""
    first, *others = matrices(problem, w)
    found = [(first.reshape(-1, first.shape[-1]) @ X.T).reshape(*first.shape[:-1], len(X))]
    for W in others:
        found.append(W[..., 1:] @ hidden_outputs(problem, found[-1]) + W[..., :1] * X[:, 0])
    return found


def hidden_outputs(problem: Problem, z: Floats) -> Floats:
    assert problem.learner.hidden
    return evaluate(problem.learner.hidden, {"z": z})


@np.errstate(over="ignore", invalid="ignore")
def sums(problem: Problem, w: Floats, X: Floats, largest_x: float | None = None) -> Floats:
    """The output units' z. Ties are exactly 0. `largest_x` is a bound on |x_j|, if one is known."""
    z = layer_sums(problem, w, X)[-1]
    if problem.learner.has_ties and not problem.layout.is_network:
        largest = np.abs(w).sum(axis=-1).max() * (
            largest_x or max(X.max(initial=0), -X.min(initial=0))
        )
        if np.abs(z).min(initial=np.inf) <= ROUNDING * largest:
            settle_ties(problem, matrices(problem, w)[0], X, z)
    return z


def settle_ties(problem: Problem, W: Floats, X: Floats, z: Floats) -> None:
    """Give each z that could be only rounding its value on paper, which is usually 0."""
    if not W.any():
        z[...] = 0  # and not −0
        return
    sizes = np.abs(W) @ np.abs(X.T)
    near_zero = np.abs(z) <= ROUNDING * sizes
    z[near_zero] = 0
    if not problem.weight_denominator:
        return
    of_w, of_x = float(problem.weight_denominator), float(problem.examples.denominator)
    doubtful = np.argwhere(near_zero & (ROUNDING * sizes * of_w * of_x >= 0.5))
    for *unit, row in doubtful[:MOST_EXACT_SUMS]:
        if paper.may_hide_a_value(sizes[*unit, row], of_w * of_x):
            z[*unit, row] = paper.exact_sum(W[*unit], 0, X[row], 0, X.shape[1], of_w, of_x)


def outputs(problem: Problem, z: Floats, f: Floats | float = 1.0) -> Floats:
    """h, from z. Only the tie rule `mistake` looks at f."""
    return np.broadcast_to(evaluate(problem.learner.h, {"z": z, **problem.constants(f)}), z.shape)


def decision_values(problem: Problem, z: Floats) -> Floats:
    """For two classes, a value that is above 0 where h is nearer to 1 than to the other label."""
    learner = problem.learner
    if learner.rule and not learner.is_linear:
        return z
    if learner.has_discrete_h and jumps_at_zero(problem):
        return z
    return outputs(problem, z) - (problem.hyperparameters.low + 1) / 2


def jumps_at_zero(problem: Problem) -> bool:
    below, above = outputs(problem, np.array([-1e-100, 1e-100]))
    return bool(below < above)


def classes(z: Floats) -> Ints:
    """For each example, the class whose unit has the greatest z; the first, on a tie."""
    return np.asarray(arrays.argmax(z).argmax(arrays.UNITS))


def mistakes(problem: Problem, z: Floats, f: Floats) -> Flags:
    """For each example of a class, whether the learner puts it in another."""
    learner, tie = problem.learner, problem.hyperparameters.tie
    if problem.layout.outputs > 1:
        return np.asarray(classes(z) != f.argmax(0))
    z, f = z[..., 0, :], f[0]
    if learner.has_discrete_h and not learner.rule:
        return np.asarray(outputs(problem, z, f) != f)
    side = decision_values(problem, z)
    tie = "mistake" if "sign" in operators_in(learner.h) else tie  # sign(0) is neither label
    wrong: Flags = (side >= 0 if tie == "positive" else side > 0) != (f == 1)
    return wrong | (side == 0) if tie == "mistake" else wrong


def count_wrong(problem: Problem, w: Floats, X: Floats, F: Floats) -> int:
    return int(mistakes(problem, sums(problem, w, X), F.T).sum())


@lru_cache(maxsize=64)
def in_terms_of_z(formula: Formula, h: Formula) -> Formula:
    return replaced(formula, {H: h})


def of_examples(problem: Problem, formula: Formula, z: Floats, f: Floats) -> Floats:
    """A formula of f, h and z, such as the loss, for each output unit and example."""
    formula = in_terms_of_z(formula, problem.learner.h)
    return np.broadcast_to(evaluate(formula, {"z": z, "f": f, **problem.constants(f)}), z.shape)


def losses(problem: Problem, z: Floats, f: Floats) -> Floats | Flags:
    """Each example's loss, summed over the outputs. For a perceptron, whether it is wrong."""
    if problem.learner.loss is None:
        return mistakes(problem, z, f)
    return np.asarray(of_examples(problem, problem.learner.loss, z, f).sum(arrays.UNITS))


def finite(errors: Floats) -> Floats:
    return np.asarray(np.fmax(np.fmin(errors, LARGEST), -LARGEST))


def surface_values(problem: Problem, formula: Formula, w: Floats) -> Floats:
    """A formula of the weights w1, w2 and so on, such as a surface's loss."""
    values = {f"w{j + 1}": w[..., j] for j in range(w.shape[-1])} | problem.constants()
    return np.broadcast_to(evaluate(formula, values), w.shape[:-1])


def surface_push(problem: Problem, w: Floats) -> Floats:
    """Minus the gradient, with any penalty."""
    given, gradient = problem.hyperparameters, problem.learner.gradient
    slopes = np.array([surface_values(problem, slope, w) for slope in gradient])
    return np.asarray(-slopes - given.l2 * w - given.l1 * np.sign(w))


@np.errstate(over="ignore", invalid="ignore")
def errors(problem: Problem, w: Floats, X: Floats, F: Floats) -> Floats:
    """The mean loss over the examples."""
    if problem.learner.is_surface and problem.learner.loss:
        return finite(surface_values(problem, problem.learner.loss, w))
    total = np.zeros(w.shape[:-1])
    rows = max(64, CHUNK // (total.size * max(problem.layout.sizes[1:])))
    largest_x = float(problem.examples.largest_x.max()) if X is problem.X else None
    for at in range(0, len(X), rows):
        z = sums(problem, w, X[at : at + rows], largest_x)
        total += losses(problem, z, F[at : at + rows].T).sum(axis=-1)
    return finite(total / max(len(X), 1))


def error(problem: Problem, w: Floats) -> float:
    """The empirical error."""
    return float(errors(problem, w, problem.X, problem.F))


def penalty_share(problem: Problem) -> float:
    """How much of a penalty falls on one example, in the units of the error."""
    given, m = problem.hyperparameters, max(problem.m, 1)
    updates_per_row = 1 if given.mean else ceil(m / given.batch) / m
    return updates_per_row * (problem.learner.loss_slope or 1)


@np.errstate(over="ignore", invalid="ignore")
def penalty(problem: Problem, w: Floats) -> Floats:
    """What the penalties add to the error that descent brings down; for each, if w is a stack."""
    if not problem.learner.penalties:
        return np.zeros(w.shape[:-1])
    given, free = problem.hyperparameters, np.delete(w, problem.layout.biases, axis=-1)
    sizes = (given.l2 / 2 * free**2 + given.l1 * np.abs(free)).sum(axis=-1)
    return np.asarray(penalty_share(problem) * sizes)
