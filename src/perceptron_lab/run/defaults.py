"""Start weights, α and decay, chosen from the data when the user gives none."""

from dataclasses import replace
from itertools import pairwise
from math import floor, log10, sqrt

import numpy as np

from perceptron_lab.analysis.curvature import Curvature
from perceptron_lab.analysis.facts import Facts
from perceptron_lab.rules import rule
from perceptron_lab.rules.problem import Problem
from perceptron_lab.work import complete

SAMPLE = 5000  # rows enough to choose a decay from


def round_down(value: float) -> float:
    """The greatest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is not above `value`."""
    value = min(max(value, 1e-200), 1e30) * (1 + 1e-9)
    power = floor(log10(value))
    return next(r for k in (5, 2, 1) if (r := float(f"{k}e{power}")) <= value or k == 1)


def weight_count(problem: Problem) -> int:
    return sum((below + 1) * units for below, units in pairwise(problem.sizes))


def start_weights(problem: Problem, seed: int) -> tuple[float, ...]:
    """Zeros; in a network, random ones that leave each unit neither flat nor saturated."""
    if problem.layers is None:
        return (0.0,) * weight_count(problem)
    random, sizes = np.random.RandomState([seed, 2**31]), problem.sizes
    width = 4.0 if problem.layers.hidden == rule.SIGMOID else 2.0
    weights: list[float] = []
    for layer, (below, units) in enumerate(pairwise(sizes)):
        W = random.uniform(-1, 1, (units, below + 1)) * min(1, width / sqrt(below + 1))
        W = np.copysign(np.maximum(np.abs(W).round(2), 0.01), W)
        if layer == 0:
            W /= 10 ** np.floor(np.log10(np.maximum(problem.task.reach, 1)))
        elif problem.layers.hidden == rule.RELU or layer == len(sizes) - 2:
            W[:, 0] = 0.1 * (problem.X[:1, 0].sum() or 1)
        if problem.layers.hidden == rule.RELU:  # a unit that starts off never learns
            W[:, 0] = np.abs(W[:, 0]) * (problem.X[:1, 0].sum() or 1)
        weights += [float(f"{w:.2g}") for w in W.flat]
    return tuple(weights)


def stable_alpha(problem: Problem, curvature: Curvature) -> float:
    if problem.unit == rule.THRESHOLD:
        return 1.0
    if problem.layers is not None:
        return network_alpha(problem, problem.layers.hidden)
    # A sigmoid's error bends at most 1/4 (log loss) or 1/13 (squared) as sharply as a line's.
    gentleness = 1 if problem.unit == rule.LINEAR else 4 if problem.task.log_loss else 12
    return round_down(gentleness / curvature.steepest)


def network_alpha(problem: Problem, hidden: int) -> float:
    """No formula bounds a network's curvature. These estimates are checked by the tests."""
    X, task, widest = problem.X, problem.task, max(problem.sizes[1:-1])
    lengths = np.einsum("ij,ij->i", X, X) if problem.m else np.ones(1)
    if problem.unit == rule.LINEAR:
        size, target = max(lengths.max(), 1), np.abs(problem.F).max(initial=0)
        if hidden == rule.RELU:
            bend = 4 * (size + sqrt(size) * target) * len(problem.sizes)
        else:
            bend = max(2 * (widest + 1), lengths.mean(), min(target**2, 100))
    else:
        bend = max(lengths.mean(), 2, sqrt(widest)) * {rule.SIGMOID: 0.25}.get(hidden, 2.5)
        bend *= 5 if task.log_loss else 1
    terms = 1 if task.mean else min(task.batch, max(problem.m, 1))
    return round_down(1 / (bend * max(1, terms / 2)))


def settling_decay(problem: Problem, bias: float) -> float:
    """The c that lets stochastic descent settle; 0 if it settles anyway, or has nowhere to."""
    task = problem.task
    if problem.unit == rule.THRESHOLD or problem.layers or task.batch >= problem.m:
        return 0.0
    every = max(problem.m // SAMPLE, problem.X.size * problem.X.shape[1] // 10**8, 1) | 1
    facts = Facts(replace(problem, X=problem.X[::every], F=problem.F[::every]), bias)
    if problem.unit == rule.LINEAR:
        if every == 1 and complete(facts.least_squares.wait()).error <= 1e-20 * problem.F.var():
            return 0.0
        flattest = complete(facts.curvature.wait()).flattest
    elif minimum := complete(facts.minimum.wait()):
        flattest = minimum.flattest
    else:
        return 0.0
    # With α(t) ≈ α·c/t, the distance left shrinks as t to the power −α·c·λ. Aim for 2 or more.
    pace = task.alpha * flattest * (1 if task.mean else task.batch)
    c = round_down(5 / max(pace, 1e-30))
    return max(c, 10.0) if c < 1e9 else 0.0
