"""What is holding a run back, and what would help. The tests follow each piece of advice."""

from dataclasses import replace
from decimal import ROUND_DOWN, Context
from itertools import pairwise

import numpy as np

from perceptron_lab.analysis.curvature import Curvature
from perceptron_lab.analysis.newton import can_search
from perceptron_lab.analysis.separability import separability
from perceptron_lab.arrays import Floats
from perceptron_lab.experiment import defaults, values
from perceptron_lab.experiment.scaling import Scaling
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.learner import is_joint
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import State
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import listing, number
from perceptron_lab.work import Background, Work

NEGATIVE = "A negative α climbs the error. Use a positive one."
NO_MINIMUM = (
    "No minimum exists: a boundary sets some rows apart with no mistake, so the error falls for "
    "as long as the weights grow. A penalty gives it one: try --l2 0.01."
)
MORE_STEPS = "Ask for more steps to go on."
SPENT = "The budget of work for one run is spent"
LARGE_TARGET = 100  # a network cannot reach a target of this size with its small start weights
BADLY_SCALED = 1e3  # λ_max / λ_min
SATURATED = 12  # a |z| at which a sigmoid is flat


def is_understood(problem: Problem) -> bool:
    """Whether the rule and its update are ones that theory can give advice on."""
    return problem.learner.goal is not None and defaults.has_known_stable_alpha(problem)


def diverged(segment: Segment) -> Work[str]:
    """Why the weights grew without limit, and which α would be stable."""
    problem = segment.problem
    learner, alpha = problem.learner, problem.hyperparameters.alpha
    if not is_understood(problem) or learner.is_like_perceptron:
        return "The next step would give a number that is not finite, or is past 1e100."
    curvature = yield from segment.facts.curvature.wait()
    stable = defaults.stable_alpha(problem, curvature)
    if alpha < 0:
        return f"A negative α climbs the error. α = {number(stable)} would be stable."
    if alpha <= stable and learner.layout.is_network:
        return f"The weights blew up. Scale the features, or try α = {number(alpha / 10)}."
    if alpha <= stable:
        return "The start weights are too large for these features. Start nearer to 0."
    advice = (
        f"α = {number(alpha)} overshoots further each time. α = {number(stable)} would be stable"
    )
    if not (learner.is_least_squares and learner.is_plain):
        return f"{advice}."
    below = Context(prec=3, rounding=ROUND_DOWN).create_decimal(2 / curvature.steepest)
    return f"{advice}, as is any below {number(float(below), 3)}."


def better_options(setup: Setup, scale: bool) -> str:
    """The α and decay that would be chosen, as advice; empty if they are those in use."""
    was, w = setup.settings, np.array(setup.settings.weights)
    if scale:
        scaling = Scaling.of(setup.data.expand(setup.data.values))
        setup = Setup.of(setup.data, replace(was, scale=True), scaling)
    alpha = defaults.usual_alpha(setup.problem, w)
    decay = defaults.settling_decay(setup.with_settings(alpha=alpha).problem, w)
    options = ["--scale"] if scale else []
    options += [f"--alpha {values.typed(alpha)}"] if alpha != was.alpha else []
    options += [f"--decay {values.typed(decay or 'none')}"] if decay != was.decay else []
    return f" Try {' '.join(options)}." if options else ""


def twin_units(problem: Problem, w: Floats) -> str:
    """Advice if some hidden units have the same weights in and out, or else nothing."""
    matrices = hypothesis.matrices(problem, w)
    for layer, (W, above) in enumerate(pairwise(matrices), 1):
        _, which, counts = np.unique(
            np.hstack([W, above[:, 1:].T]), axis=0, return_inverse=True, return_counts=True
        )
        if counts.max() > 1:
            twins = listing([str(k + 1) for k in np.flatnonzero(which == counts.argmax())])
            return (
                f"Hidden units {twins} of layer {layer} are identical, so they get the same "
                "updates and act as one. Leave out --weights, or give them different ones."
            )
    return ""


def network_stalled(segment: Segment, state: State) -> str:
    setup, problem = segment.setup, segment.problem
    if twins := twin_units(problem, state.w):
        return twins
    size = np.abs(problem.F).mean()
    if size > LARGE_TARGET and defaults.may_scale(setup.settings):
        return (
            f"A target near {number(size, 1)} drives the hidden units to their limits, where they "
            "learn little. Leave out --alpha, --weights and --no-scale, and it is standardised."
        )
    return ""


def cause(segment: Segment, state: State) -> Work[str]:
    """What is holding a descent back, and the cure; empty if nothing stands out."""
    setup, problem = segment.setup, segment.problem
    learner, given = problem.learner, problem.hyperparameters
    if not is_understood(problem):
        return ""
    if given.alpha < 0:
        return NEGATIVE
    if problem.layout.is_network and (said := network_stalled(segment, state)):
        return said
    if learner.has_log_loss and (yield from has_no_minimum(segment)):
        return NO_MINIMUM

    curvature = yield from segment.facts.curvature.wait()
    stable = defaults.stable_alpha(problem, curvature)
    crawls = curvature.spread > BADLY_SCALED and not setup.scaling
    scale = crawls and defaults.may_scale(setup.settings)
    cure = yield from Background(lambda: better_options(setup, scale)).wait()
    if given.alpha > 5 * stable and learner.is_bounded:
        return f"α is so large that h sticks or swings past the goal.{cure}"
    if given.alpha < stable / 50:
        return f"α is too small to make headway.{cure}"
    if crawls:
        return f"The features' sizes or offsets differ so much that descent crawls.{cure}"
    if problem.layout.is_network:
        return ""
    return (yield from cause_in_one_layer(segment, state, curvature, cure))


def has_no_minimum(segment: Segment) -> Work[bool]:
    """Whether a search has shown that the loss falls for ever."""
    return can_search(segment.problem) and not (yield from segment.facts.minimum.wait())


def cause_in_one_layer(
    segment: Segment, state: State, curvature: Curvature, cure: str
) -> Work[str]:
    """The subtler causes, which can be told only where there are no hidden units."""
    problem = segment.problem
    learner, given = problem.learner, problem.hyperparameters
    flattest = curvature.flattest
    if learner.is_bounded:
        z = hypothesis.sums(problem, state.w, problem.X)
        if np.median(np.abs(z)) > SATURATED and any(segment.setup.settings.weights):
            return "Many h lie on the sigmoid's flat ends, where little is learnt. Start from 0."
        if (yield from has_no_minimum(segment)):
            return "Squared loss has no minimum here: it falls for as long as the weights grow."
        minimum = yield from segment.facts.minimum.wait()
        flattest = minimum.flattest if minimum else 0.0
    alpha = problem.alpha_after(state.updates)
    # The distance to the minimum shrinks by e^(−α·λ·steps), and e^−3 leaves only 5% of it.
    has_had_time = alpha * flattest * state.step > 3
    if given.batch < problem.m and has_had_time:
        return f"Each example pulls its own way, so it hovers near the goal.{cure}"
    if alpha < given.alpha / 10 and cure:
        return f"α decayed before the goal was reached.{cure}"
    if given.alpha > 1.5 * defaults.stable_alpha(problem, curvature) and state.epoch > 1000:
        return f"α is so large that it swings across the goal.{cure}"
    if learner.has_ties or given.l1:
        return f"The loss has corners, which each step overshoots.{cure}"
    if curvature.spread > BADLY_SCALED:
        return "Some features nearly repeat others, so descent crawls."
    return ""


def stalled(segment: Segment, state: State, distance: str) -> Work[str]:
    said = yield from cause(segment, state)
    if not said and segment.problem.layout.is_network:
        said = (
            "The error has levelled off: on a plateau, or because this network can fit no better."
        )
    return f"{distance} {said or 'The error has stopped falling.'}".strip()


def unfinished(segment: Segment, state: State, distance: str) -> Work[str]:
    """What to say of a descent that was stopped before its end."""
    if segment.problem.layout.is_network:
        return twin_units(segment.problem, state.w)
    said = (yield from cause(segment, state)) if state.updates else ""
    return f"{distance} {said}".strip()


def smaller_alpha(problem: Problem, bias: float) -> float | None:
    """An α with which a perceptron is sure to converge, although its bias is fixed.

    Any below 2·μ/|step|² will do, where μ is the least f·z of some weights that are right.
    """
    given, positive = problem.hyperparameters, problem.F[:, 0] == 1
    w, signs = separability(problem.X, positive, "mistake", bias).weights, 2 * positive - 1
    if w is None:  # they are right only on a tie
        return None
    least = float((signs * (problem.X @ w)).min()) - given.margin
    longest = float((problem.X[:, 1:] ** 2).sum(axis=1).max()) * (1 - given.low)
    terms = 1 if given.mean else min(given.batch, problem.m)
    return defaults.round_down(least / longest / terms) if least > 1e-12 * longest else None


def over_budget(segment: Segment, state: State, distance: str) -> Work[str]:
    """What to say of a run that has used up its budget."""
    learner = segment.problem.learner
    if learner.goal == "no mistakes" and not learner.penalties:
        return (yield from perceptron_over_budget(segment, state))
    why = (yield from cause(segment, state)) if learner.goal == "minimum" else ""
    return f"{SPENT} before the error settled.{distance} {why or MORE_STEPS}"


def perceptron_over_budget(segment: Segment, state: State) -> Work[str]:
    """This promises that it would converge only where the convergence theorem applies."""
    problem = segment.problem
    learner, given = problem.learner, problem.hyperparameters
    found = yield from segment.facts.separability.wait()
    if not (found.separable and found.weights is not None and learner.is_plain):
        return f"{SPENT}. {MORE_STEPS}"
    if learner.layout.outputs > 1 and not (is_joint(learner.h) and given.x0):
        return f"{SPENT}. {MORE_STEPS}"
    if given.fixed_bias:
        alpha = yield from Background(lambda: smaller_alpha(problem, float(state.w[0]))).wait()
        if alpha is None or alpha < given.alpha:
            cure = f" A smaller α cannot: try --alpha {values.typed(alpha)}." if alpha else ""
            return (
                f"{SPENT}. With a fixed bias, this α can step over every solution for ever.{cure}"
            )
    elif not (found.margin or given.x0):
        return f"{SPENT}, though the data are separable."  # perhaps only on a tie
    curvature = yield from segment.facts.curvature.wait()
    free_bias = given.x0 and not given.fixed_bias and not learner.kernel
    cure = MORE_STEPS
    if curvature.spread > BADLY_SCALED and not segment.setup.scaling and free_bias:
        cure = "Standardised features would be faster: try --scale."
    return f"{SPENT}, though the data are separable and it would converge in the end. {cure}"
