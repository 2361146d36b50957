"""The rule descends the error: its steps against finite differences of hypothesis.py's loss."""

from typing import Any

import numpy as np
import pytest
from test_rules_problems import Interpreted, go, pose, weight_count

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import (
    EACH_STEP,
    State,
)

OUTPUTS = pytest.mark.parametrize(
    ("unit", "log_loss"),
    [("linear", False), ("sigmoid", False), ("sigmoid", True)],
    ids=["linear", "sigmoid", "log loss"],
)
BIAS_INPUTS = pytest.mark.parametrize("x0", [1, -1, 0])
ACTIVATIONS = pytest.mark.parametrize(
    "activation", ["sigmoid", "tanh", "relu"], ids=["sigmoid", "tanh", "relu"]
)


def example(unit: str, m: int, outputs: int = 1, **settings: Any) -> tuple[Problem, Floats]:
    dice = np.random.default_rng(1)
    features, targets = dice.normal(size=(m, 5)), dice.uniform(size=(m, outputs))
    problem = pose(unit, features, targets, **settings)
    return problem, dice.normal(scale=0.7, size=weight_count(problem))


def assert_descends(problem: Problem, w: Floats) -> None:
    """One pass as one batch, with α = 1, moves w by −∂Σloss/∂w. A square's 2 goes into α."""
    slopes = [
        (hypothesis.error(problem, w + nudge) - hypothesis.error(problem, w - nudge)) / 2e-6
        for nudge in 1e-6 * np.eye(len(w))
    ]
    expected = (
        -np.array(slopes)
        * problem.m
        / (1 if problem.learner.gives_probability and problem.learner.has_plain_delta else 2)
    )
    if problem.hyperparameters.fixed_bias:
        for layer in hypothesis.matrices(problem, expected):
            layer[:, 0] = 0
    state, _ = go(Interpreted(problem), State.first(w), problem.m)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(state.w - w, expected, rtol=1e-5, atol=1e-7)


@OUTPUTS
@BIAS_INPUTS
@pytest.mark.parametrize("m", [1, 6, 150])
def test_a_unit_descends(unit: str, log_loss: bool, x0: int, m: int) -> None:
    assert_descends(*example(unit, m, x0=x0, log_loss=log_loss, batch=m))


@OUTPUTS
@BIAS_INPUTS
@ACTIVATIONS
@pytest.mark.parametrize(("hidden", "outputs", "m"), [((3,), 1, 1), ((6, 5), 3, 1), ((4, 3), 2, 5)])
def test_a_network_descends(
    unit: str, log_loss: bool, x0: int, activation: str, hidden: tuple[int, ...], outputs: int,
    m: int,
) -> None:  # fmt: skip
    settings = {"x0": x0, "log_loss": log_loss, "batch": m}
    assert_descends(*example(unit, m, outputs, hidden=hidden, activation=activation, **settings))


@pytest.mark.parametrize("hidden", [(), (4, 3)])
@pytest.mark.parametrize("m", [1, 5])
def test_fixed_biases_stay_and_the_rest_descend(hidden: tuple[int, ...], m: int) -> None:
    assert_descends(*example("sigmoid", m, hidden=hidden, batch=m, fixed_bias=True))


def assert_agrees(problem: Problem, w: Floats) -> None:
    """With α = 0, the tape has each example's z and h under the same weights."""
    _, tape = go(Interpreted(problem), State.first(w), problem.m, EACH_STEP)
    f = problem.F.T
    z, h = tape.z.T[-len(f) :], tape.h.T[-len(f) :]
    sums = hypothesis.sums(problem, w, problem.X)
    np.testing.assert_allclose(sums, z, rtol=1e-9, atol=0)
    np.testing.assert_allclose(hypothesis.outputs(problem, sums, f), h, rtol=1e-9)
    if problem.learner.counts_mistakes:
        loss = h != f
    elif problem.learner.gives_probability and problem.learner.has_plain_delta:
        loss = -f * np.log(h) - (1 - f) * np.log(1 - h)
    else:
        loss = (f - h) ** 2
    assert hypothesis.error(problem, w) == pytest.approx(loss.sum() / problem.m)
    stacked = hypothesis.errors(problem, np.stack([2 * w, w]), problem.X, problem.F)
    assert stacked[1] == pytest.approx(loss.sum() / problem.m)


@OUTPUTS
@BIAS_INPUTS
@ACTIVATIONS
@pytest.mark.parametrize(("hidden", "outputs"), [((), 1), ((6, 5), 3)])
def test_many_examples_at_once_agree_with_the_loop(
    unit: str, log_loss: bool, x0: int, activation: str, hidden: tuple[int, ...], outputs: int
) -> None:
    settings = {"x0": x0, "log_loss": log_loss, "alpha": 0}
    assert_agrees(*example(unit, 20, outputs, hidden=hidden, activation=activation, **settings))


@BIAS_INPUTS
@pytest.mark.parametrize("low", [0, -1])
@pytest.mark.parametrize("tie", ["positive", "negative", "mistake"])
def test_many_examples_at_once_have_the_same_ties(x0: int, low: int, tie: str) -> None:
    dice = np.random.default_rng(2)
    features, targets = dice.integers(-3, 4, (200, 3)) / 10, dice.choice([low, 1], 200)
    problem = pose("perceptron", features, targets, x0=x0, low=low, tie=tie, alpha=0, start=[0.03])
    assert_agrees(problem, np.array([0.03, 0.1, 0.2, -0.3]))


def test_a_step_leaves_each_units_signals_behind() -> None:
    problem = pose("linear", [[2]], [1], x0=-1, hidden=[2], activation="relu", alpha=0.5)
    state, tape = go(
        Interpreted(problem), State.first(np.array([1.0, 2, 1, -1, 1, 2, 5])), 1, EACH_STEP
    )
    # Hidden z: −1 + 4 and −1 − 2. The output: −1 + 2·3 + 5·0 = 5, so its δ is −4.
    assert tape.h.tolist() == [[3, 0, 5]]
    assert tape.z.tolist() == [[3, -3, 5]]
    assert tape.delta.tolist() == [[-8, 0, -4]]
    assert state.w.tolist() == [5, -6, 1, -1, 3, -4, 5]
