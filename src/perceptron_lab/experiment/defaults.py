"""Scaling, start weights, α and decay, chosen from the data when the user gives none."""

from dataclasses import replace
from math import floor, log10, sqrt
from typing import Any

import numpy as np

from perceptron_lab.analysis.curvature import Curvature, condition_number, curvature
from perceptron_lab.analysis.facts import Facts
from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.options import DESCENTS, Asked
from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.experiment.settings import Settings
from perceptron_lab.formulas.tree import Formula
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.learner import parse_h
from perceptron_lab.rules.problem import Examples, Problem
from perceptron_lab.rules.rules import ACTIVATIONS
from perceptron_lab.work import complete

SAMPLE = 5000  # rows enough to choose from
CRAWLS = 100  # a condition number past which descent is slow enough to be worth scaling
SURFACE_START = (-4.0, 1.5)  # and 1 for any other weight


def round_down(value: float) -> float:
    """The greatest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is not above `value`."""
    value = min(max(value, 1e-200), 1e30) * (1 + 1e-9)
    power = floor(log10(value))
    return next(r for k in (5, 2, 1) if (r := float(f"{k}e{power}")) <= value or k == 1)


def may_scale(settings: Settings) -> bool:
    """Whether standardising would leave the problem, and so its solution, as it is."""
    free_bias = settings.x0 != 0 and not settings.fixed_bias
    changed = settings.l1 or settings.l2 or settings.is_typed
    return settings.rule in DESCENTS and free_bias and not changed


def scaling(data: Dataset, settings: Settings, given: Asked) -> dict[str, Any]:
    """The settings `scale` and `scale_target`, where they are the program's to choose."""
    by_hand = "alpha" in given or "weights" in given or given.get("scale") is False
    if by_hand or not may_scale(settings) or len(data) < 2:
        return {}
    numeric = settings.output == "linear" and not data.classes
    chosen = {"scale_target": numeric}
    if "scale" not in given:
        raw = data.expand(data.values[:: 1 + len(data) // SAMPLE])
        before = condition_number(np.column_stack([np.ones(len(raw)), raw]))
        if before > CRAWLS:
            scaled = Scaling.of(raw).apply(raw)
            after = condition_number(np.column_stack([np.ones(len(raw)), scaled]))
            chosen["scale"] = before > 2 * after
    return {name: value for name, value in chosen.items() if name not in given}


def activation_name(hidden: Formula | None) -> str:
    return next(name for name, text in ACTIVATIONS.items() if parse_h(text) == hidden)


def start_weights(problem: Problem) -> tuple[float, ...]:
    """Zeros; in a network, random ones that leave each unit neither flat nor saturated."""
    layout = problem.layout
    if problem.learner.is_surface:
        return (*SURFACE_START, *[1.0] * layout.weight_count)[: layout.weight_count]
    if not layout.is_network:
        return (0.0,) * layout.weight_count
    random = np.random.RandomState([problem.hyperparameters.seed, 2**31])
    hidden, x0 = activation_name(problem.learner.hidden), problem.X[:1, 0].sum() or 1
    spread = 4.0 if hidden == "sigmoid" else 2.0
    weights: list[float] = []
    for depth, layer in enumerate(layout.layers):
        W = random.uniform(-1, 1, (layer.units, layer.width)) * min(1, spread / sqrt(layer.width))
        W = np.copysign(np.maximum(np.abs(W).round(2), 0.01), W)
        if depth == 0:
            W /= 10 ** np.floor(np.log10(np.maximum(problem.examples.reach, 1)))
        elif hidden == "relu" or layer is layout.layers[-1]:
            W[:, 0] = 0.1 * x0
        if hidden == "relu":  # a unit that starts off never learns
            W[:, 0] = np.abs(W[:, 0]) * x0
        weights += [float(f"{w:.2g}") for w in W.flat]
    return tuple(weights)


def is_understood(problem: Problem) -> bool:
    """Whether theory says which α is stable for its update. PyTorch's optimisers keep their own."""
    optimiser = problem.learner.optimiser
    return optimiser is not None and optimiser.alpha is None


def usual_alpha(problem: Problem, w: Floats) -> float:
    learner = problem.learner
    if learner.optimiser and learner.optimiser.alpha:
        # Its steps are about α long, and a surface is to be crossed in tens of them.
        return 0.1 if learner.is_surface else learner.optimiser.alpha
    if learner.is_surface:
        return surface_alpha(problem, w)
    if learner.takes_fixed_steps and not learner.penalties:
        return 1.0
    return stable_alpha(problem, curvature(problem))


def stable_alpha(problem: Problem, curvature: Curvature) -> float:
    learner, given = problem.learner, problem.hyperparameters
    if learner.layout.is_network:
        bend = network_bend(problem)
    else:
        bend = curvature.steepest / (learner.rule.gentleness if learner.rule else 1)
    # Momentum lengthens a step by up to 1/(1 − β), which only a full batch can bear.
    carries = learner.memories and (given.batch < problem.m or learner.layout.is_network)
    return round_down((1 - given.beta if carries else 1) / (bend + given.l2))


def surface_alpha(problem: Problem, w: Floats) -> float:
    """Just stable for the steepest bend at the start."""
    nudges = 1e-4 * np.eye(len(w))
    bends = [
        hypothesis.surface_values(problem, slope, np.stack([w + nudges, w - nudges]))
        for slope in problem.learner.gradient
    ]
    with np.errstate(all="ignore"):
        steepest = np.linalg.norm(
            np.nan_to_num([(a - b) / 2e-4 for a, b in bends]).clip(-1e30, 1e30), 2
        )
    return round_down(1.801 / max(float(steepest) + problem.hyperparameters.l2, 1.801))


def network_bend(problem: Problem) -> float:
    """No formula bounds a network's curvature. These estimates are checked by the tests."""
    learner, given, sizes = problem.learner, problem.hyperparameters, problem.layout.sizes
    hidden, widest = activation_name(learner.hidden), max(sizes[1:-1])
    lengths = np.einsum("ij,ij->i", problem.X, problem.X) if problem.m else np.ones(1)
    if not learner.gives_probability:
        size, target = max(lengths.max(), 1), np.abs(problem.F).max(initial=0)
        if hidden == "relu":
            bend = 4 * (size + sqrt(size) * target) * len(sizes)
        else:
            bend = max(2 * (widest + 1), lengths.mean(), min(target**2, 100))
    else:
        bend = max(lengths.mean(), 2, sqrt(widest)) * (0.25 if hidden == "sigmoid" else 2.5)
        bend *= 5 if learner.has_plain_delta else 1
    terms = 1 if given.mean else min(given.batch, max(problem.m, 1))
    return float(bend * max(1, terms / 2))


def settling_decay(problem: Problem, w: Floats) -> float:
    """The c that lets descent settle; 0 if it settles anyway, or has nowhere to."""
    learner, given = problem.learner, problem.hyperparameters
    has_corners = learner.has_ties or given.l1  # where even a full batch hovers
    descends = learner.descended_loss and not learner.is_surface and is_understood(problem)
    if not descends or (given.batch >= problem.m and not has_corners):
        return 0.0
    if learner.takes_fixed_steps and not learner.penalties:
        return 0.0
    if learner.layout.is_network:  # a numeric target has noise, which it would chase for ever
        return round_down(max(200 * problem.m / given.batch, 1e5)) if learner.is_linear else 0.0
    every = max(problem.m // SAMPLE, problem.X.size * problem.X.shape[1] // 10**8, 1) | 1
    facts = Facts(replace(problem, examples=Examples(problem.X[::every], problem.F[::every])), w)
    shrinking = given.l2 * hypothesis.penalty_share(problem) / (learner.loss_slope or 1)
    if learner.has_ties:
        flattest = shrinking or complete(facts.curvature.wait()).flattest
    elif learner.is_least_squares:
        exact = complete(facts.least_squares.wait()).error <= 1e-20 * problem.F.var()
        if every == 1 and exact and not learner.penalties:
            return 0.0
        flattest = complete(facts.curvature.wait()).flattest + shrinking
    elif minimum := complete(facts.minimum.wait()):
        flattest = minimum.flattest
    else:
        return 0.0
    # With α(t) ≈ α·c/t, the distance left shrinks as t to the power −α·c·λ. Aim for 2 or more.
    pace = given.alpha * flattest * (1 if given.mean else given.batch)
    pace /= 1 - given.beta if learner.memories else 1
    c = round_down(5 / max(pace, 1e-30))
    return max(c, 10.0) if c < 1e9 else 0.0
