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
SURFACE_STABILITY = 1.801  # α times the curvature: just below 2, so that a valley's zigzag shows


def round_down(value: float) -> float:
    """The greatest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is not above `value`."""
    value = min(max(value, 1e-200), 1e30) * (1 + 1e-9)
    power = floor(log10(value))
    five, two, one = (float(f"{digit}e{power}") for digit in (5, 2, 1))
    return five if five <= value else two if two <= value else one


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
    chosen = {"scale_target": settings.output == "linear" and not data.classes}
    if "scale" not in given:
        chosen["scale"] = is_worth_scaling(data.expand(data.values[:: 1 + len(data) // SAMPLE]))
    return {name: value for name, value in chosen.items() if name not in given}


def is_worth_scaling(features: Floats) -> bool:
    """Whether the condition number is high, and standardising would at least halve it."""
    ones = np.ones(len(features))
    before = condition_number(np.column_stack([ones, features]))
    if before <= CRAWLS:
        return False
    scaled = Scaling.of(features).apply(features)
    return before > 2 * condition_number(np.column_stack([ones, scaled]))


def activation_name(hidden: Formula | None) -> str:
    return next(name for name, text in ACTIVATIONS.items() if parse_h(text) == hidden)


def start_weights(problem: Problem) -> tuple[float, ...]:
    """Zeros, except on a surface and in a network."""
    count = problem.layout.weight_count
    if problem.learner.is_surface:
        return (*SURFACE_START, *[1.0] * count)[:count]
    return random_weights(problem) if problem.layout.is_network else (0.0,) * count


def random_weights(problem: Problem) -> tuple[float, ...]:
    """Seeded weights of two digits, which leave each unit neither flat nor saturated."""
    random = np.random.RandomState([problem.hyperparameters.seed, 2**31])
    hidden, layers = activation_name(problem.learner.hidden), problem.layout.layers
    x0 = problem.X[:1, 0].sum() or 1
    spread = 4.0 if hidden == "sigmoid" else 2.0
    weights: list[float] = []
    for depth, layer in enumerate(layers):
        W = random.uniform(-1, 1, (layer.units, layer.width)) * min(1, spread / sqrt(layer.width))
        W = np.copysign(np.maximum(np.abs(W).round(2), 0.01), W)
        if depth == 0:  # a large feature gets a small weight
            W /= 10 ** np.floor(np.log10(np.maximum(problem.examples.largest_x, 1)))
        elif hidden == "relu" or layer is layers[-1]:
            W[:, 0] = 0.1 * x0
        if hidden == "relu":  # a unit that starts switched off never learns
            W[:, 0] = np.abs(W[:, 0]) * x0
        weights += [float(f"{w:.2g}") for w in W.flat]
    return tuple(weights)


def has_known_stable_alpha(problem: Problem) -> bool:
    """Whether theory says which α is stable. Adam and its like have their own default."""
    optimiser = problem.learner.optimiser
    return optimiser is not None and optimiser.alpha is None


def usual_alpha(problem: Problem, w: Floats) -> float:
    """The α for a user who gives none. `w` has the start weights."""
    learner = problem.learner
    if learner.optimiser and learner.optimiser.alpha:
        # Its steps are about α long, and a surface is to be crossed in tens of them.
        return 0.1 if learner.is_surface else learner.optimiser.alpha
    if learner.is_surface:
        return surface_alpha(problem, w)
    if learner.is_like_perceptron:
        return 1.0
    return stable_alpha(problem, curvature(problem))


def stable_alpha(problem: Problem, curvature: Curvature) -> float:
    """A round α of at most 1 / (the greatest curvature), which is half of what would diverge."""
    learner, given = problem.learner, problem.hyperparameters
    if learner.layout.is_network:
        greatest = network_curvature(problem)
    else:
        greatest = curvature.steepest / (learner.rule.gentleness if learner.rule else 1)
    # Momentum lengthens a step by up to 1/(1 − β), which only a full batch can bear.
    must_shorten = learner.memories and (given.batch < problem.m or learner.layout.is_network)
    return round_down((1 - given.beta if must_shorten else 1) / (greatest + given.l2))


def surface_alpha(problem: Problem, w: Floats) -> float:
    """An α that is just stable at the start, where the Hessian is found by finite differences."""
    nudge = 1e-4
    nudged = np.stack([w + nudge * np.eye(len(w)), w - nudge * np.eye(len(w))])
    slopes = [hypothesis.surface_values(problem, each, nudged) for each in problem.learner.gradient]
    with np.errstate(all="ignore"):
        hessian = np.nan_to_num([(above - below) / (2 * nudge) for above, below in slopes])
        greatest = float(np.linalg.norm(hessian.clip(-1e30, 1e30), 2)) + problem.hyperparameters.l2
    return round_down(SURFACE_STABILITY / max(greatest, SURFACE_STABILITY))


def network_curvature(problem: Problem) -> float:
    """An estimate, since no formula bounds it. Its factors were found by trial, and are tested."""
    learner, given, sizes = problem.learner, problem.hyperparameters, problem.layout.sizes
    hidden, widest = activation_name(learner.hidden), max(sizes[1:-1])
    squared_lengths = np.einsum("ij,ij->i", problem.X, problem.X) if problem.m else np.ones(1)
    largest_target = np.abs(problem.F).max(initial=0)
    if learner.gives_probability:
        estimate = max(squared_lengths.mean(), 2, sqrt(widest))
        estimate *= 0.25 if hidden == "sigmoid" else 2.5
        if learner.has_log_loss:
            estimate *= 5
    elif hidden == "relu":
        longest = max(squared_lengths.max(), 1)
        estimate = 4 * (longest + sqrt(longest) * largest_target) * len(sizes)
    else:
        estimate = max(2 * (widest + 1), squared_lengths.mean(), min(largest_target**2, 100))
    terms = 1 if given.mean else min(given.batch, max(problem.m, 1))
    return float(estimate * max(1, terms / 2))


def settling_decay(problem: Problem, w: Floats) -> float:
    """The decay c that lets descent settle; 0 if it settles anyway, or has no minimum."""
    learner, given = problem.learner, problem.hyperparameters
    descends = learner.descended_loss and not learner.is_surface and not learner.is_like_perceptron
    # A full batch comes to rest by itself, unless the loss has corners.
    hovers = given.batch < problem.m or learner.has_ties or given.l1
    if not (descends and hovers and has_known_stable_alpha(problem)):
        return 0.0
    if learner.layout.is_network:  # a numeric target has noise, which it would chase for ever
        return round_down(max(200 * problem.m / given.batch, 1e5)) if learner.is_linear else 0.0
    flattest = least_curvature(problem, w)
    if flattest is None:
        return 0.0
    # With α(t) ≈ α·c/t, the distance left shrinks as t to the power −α·c·λ. Aim for 2 or more.
    pace = given.alpha * flattest * (1 if given.mean else given.batch)
    if learner.memories:
        pace /= 1 - given.beta
    c = round_down(5 / max(pace, 1e-30))
    return max(c, 10.0) if c < 1e9 else 0.0


def least_curvature(problem: Problem, w: Floats) -> float | None:
    """λ at the minimum, from a sample of the rows. None if there is none, or the fit is exact."""
    learner = problem.learner
    # An odd stride takes both classes from a table in which they alternate.
    stride = max(problem.m // SAMPLE, problem.X.size * problem.X.shape[1] // 10**8, 1) | 1
    facts = Facts(replace(problem, examples=Examples(problem.X[::stride], problem.F[::stride])), w)
    l2 = problem.hyperparameters.l2
    of_penalty = l2 * hypothesis.penalty_share(problem) / (learner.loss_slope or 1)
    if learner.has_ties:
        return of_penalty or complete(facts.curvature.wait()).flattest
    if learner.is_least_squares:
        is_exact = complete(facts.least_squares.wait()).error <= 1e-20 * problem.F.var()
        if stride == 1 and is_exact and not learner.penalties:
            return None
        return complete(facts.curvature.wait()).flattest + of_penalty
    minimum = complete(facts.minimum.wait())
    return minimum.flattest if minimum else None
