"""Why a run ended, and what would help, in a sentence or two."""

from decimal import ROUND_DOWN, Context

import numpy as np

from perceptron_lab.analysis.separability import Separability
from perceptron_lab.rules import hypothesis, loop, rule
from perceptron_lab.rules.problem import State
from perceptron_lab.run.defaults import stable_alpha
from perceptron_lab.run.stretch import Stretch
from perceptron_lab.text import count, listing, number
from perceptron_lab.work import Work

NEGATIVE = "A negative α climbs the error. Use a positive one."
IMPERCEPTIBLE = (
    "α is so small beside the weights that an epoch barely moves them. Use a larger one."
)
LARGE_TARGET = 100
BADLY_SCALED = 1e3  # λ_max / λ_min


def clean_epoch(state: State) -> str:
    return f"Epoch {state.epoch:,} had no mistake, after {count(state.updates, 'update')}."


def cycle(stretch: Stretch, state: State) -> str:
    age = int(state.clock[loop.AGE])
    earlier = state.epoch - age + (1 << (age - 1).bit_length() >> 1)
    same = f"as epoch {earlier:,} did" if earlier else "with the start weights"
    return f"Epoch {state.epoch:,} ended {same}, with mistakes between: it never ends."


def at_minimum(stretch: Stretch) -> str:
    line = stretch.problem.layers is None and stretch.problem.unit == rule.LINEAR
    return f"The error is within tolerance of {'least squares' if line else 'a minimum'}."


def proof(found: Separability, most: int) -> str:
    rows = listing([str(row + 1) for row in found.witness], most)
    return (
        f"rows {rows} alone prove it" if len(found.witness) > 1 else f"row {rows} alone proves it"
    )


def inseparable(stretch: Stretch, found: Separability) -> str:
    if found.bias_is_obstacle:
        return "A line would separate these data, but not without a bias that is free to move."
    cure = "" if stretch.setup.settings.pocket else " The pocket would keep the best weights."
    return f"No weights get every row right: {proof(found, 6)}.{cure}"


def diverged(stretch: Stretch) -> Work[str]:
    problem, alpha = stretch.problem, stretch.problem.task.alpha
    curvature = yield from stretch.facts.curvature.wait()
    stable = stable_alpha(problem, curvature)
    if alpha < 0:
        return f"A negative α climbs the error. α = {number(stable)} would be stable."
    if alpha <= stable and problem.layers:
        return f"The weights blew up. Scale the features, or try α = {number(alpha / 10)}."
    if alpha <= stable:
        return "The start weights are too large for these features. Start nearer to 0."
    advice = (
        f"α = {number(alpha)} overshoots further each time. α = {number(stable)} would be stable"
    )
    if problem.layers or problem.unit != rule.LINEAR:
        return f"{advice}."
    below = Context(prec=3, rounding=ROUND_DOWN).create_decimal(2 / curvature.steepest)
    return f"{advice}, as is any below {number(float(below), 3)}."


def stalled(stretch: Stretch, state: State) -> Work[str]:
    problem, task = stretch.problem, stretch.problem.task
    if task.alpha < 0:
        return NEGATIVE
    curvature = yield from stretch.facts.curvature.wait()
    stable = stable_alpha(problem, curvature)
    scale = "Standardise the features (--scale)."
    alpha = rule.decayed(task.alpha, task.decay, state.updates)
    if task.alpha > 5 * stable and problem.unit == rule.SIGMOID:
        return f"α is so large that h sticks or swings past the goal. Try α = {number(stable)}."
    if task.alpha < stable / 50:
        return f"α is too small to make headway. Try α = {number(stable)}."
    if curvature.spread > BADLY_SCALED and not stretch.setup.scaling:
        return f"The features' sizes or offsets differ so much that descent crawls. {scale}"
    if problem.layers and (size := np.abs(problem.F).mean()) > LARGE_TARGET:
        return (
            f"A target near {number(size, 1)} drives the hidden units to their limits, where they "
            "learn little. Give it in larger units, so that it is near 1, or use --rule linear."
        )
    if problem.layers:
        return (
            "The error has levelled off: on a plateau, or because this network can fit no "
            "better. Try another seed, more hidden units or a smaller α."
        )
    if problem.unit == rule.SIGMOID:
        z = hypothesis.sums(problem, state.w, problem.X)
        if (yield from stretch.facts.minimum.wait()) is None or np.median(np.abs(z)) > 12:
            cure = "Start from smaller weights" if task.log_loss else "Try log loss"
            return f"Many h lie on the sigmoid's flat ends, where little is learnt. {cure}."
    if task.batch < problem.m and alpha * curvature.flattest * state.step > 3:
        cure = "a faster decay (a smaller C)" if task.decay else "a decay (--decay)"
        return f"Each example pulls its own way, so it hovers near the goal. Use {cure} or a batch."
    if alpha < task.alpha / 10:
        return "α decayed before the goal was reached. Use a slower decay (a larger C)."
    if task.alpha > stable * 1.5:
        return f"α is so large that it swings across the goal. Try α = {number(stable)}."
    return "Some features nearly repeat others, so descent crawls. Leave some out (--features)."


def over_budget(stretch: Stretch, state: State) -> Work[str]:
    reason = "The budget of work for one run is spent"
    curvature = yield from stretch.facts.curvature.wait()
    if stretch.problem.unit != rule.THRESHOLD:
        reason += " before the error settled"
    elif (yield from stretch.facts.separability.wait()).separable:
        reason += ", though the data are separable and it would converge in the end"
    if curvature.spread > BADLY_SCALED and not stretch.setup.scaling:
        return f"{reason}. Standardised features (--scale) would be faster."
    return f"{reason}. Ask for more steps to go on."
