"""However wild the numbers, a run stops before anything overflows."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pytest
from test_rules_compiled import KINDS, compiled
from test_rules_problems import Interpreted, bits, go, pose, weight_count

from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import (
    DIVERGED,
    EACH_STEP,
    OPEN,
    VERDICT,
    State,
)

DEEP = {"unit": "linear", "n": 2, "hidden": [3] * 8, "activation": "relu"}
WILD = KINDS | {"deep relu": DEEP}


def wild(
    seed: int, scales: tuple[float, ...], unit: str, n: int, outputs: int = 1,
    batches: tuple[int, ...] = (1,), **kind: Any,
) -> tuple[Problem, State]:  # fmt: skip
    dice, (x, f, alpha, w) = np.random.default_rng(seed), scales
    batch = batches[seed % len(batches)]
    shape = max(batch, 5), outputs
    targets = f * dice.uniform(-1, 1, shape) if unit == "linear" else dice.integers(2, size=shape)
    problem = pose(
        unit, x * dice.uniform(-1, 1, (shape[0], n)), targets, alpha=alpha, batch=batch,
        mean=seed % 5 == 0, log_loss=unit == "sigmoid" and n > 2, **kind,
    )  # fmt: skip
    return problem, State.first(
        w * dice.uniform(-0.5, 1, weight_count(problem)), len(problem.learner.memories)
    )


def assert_not_taken(problem: Problem, start: State, end: State) -> None:
    """But for its verdict, the state is that before the step that diverged."""
    before, _ = go(compiled(problem), start, end.step)
    counters = before.counters.copy()
    counters[VERDICT] = DIVERGED
    assert bits(end) == bits(replace(before, counters=counters))
    for learner in compiled(problem), Interpreted(problem):
        for state in before, end:
            after, tape = learner.advance(state, 5, EACH_STEP, 5)
            assert (bits(after), len(tape)) == (bits(end), 0)


@pytest.mark.parametrize("kind", WILD)
def test_everything_stays_finite(kind: str) -> None:
    diverged = 0
    # Features of 10⁶⁰ are the squares of the largest that may be given.
    grid = product([1e-30, 1, 1e30, 1e60], [1, 1e30], [1e-30, -1, 1e30], [1, 1e30])
    for seed, scales in enumerate(grid):
        problem, start = wild(seed, scales, **WILD[kind])
        end, tape = go(compiled(problem), start, 3000, EACH_STEP)
        assert all(np.isfinite(array).all() for array in (tape.cells, end.w, end.total)), scales
        assert np.abs(end.w).max() < 1e104, scales
        if problem.learner.is_least_squares:
            assert hypothesis.error(problem, end.w) < 1e300, scales
        assert bits(go(compiled(problem), start, 3000)[0]) == bits(end), scales
        early, _ = go(Interpreted(problem), start, 30)
        assert bits(early) == bits(go(compiled(problem), start, 30)[0]), scales
        if end.verdict == DIVERGED:
            assert_not_taken(problem, start, end)
            diverged += 1
    assert diverged > 10 or WILD[kind]["unit"] != "linear"
    assert not diverged or WILD[kind]["unit"] != "perceptron"


@pytest.mark.parametrize(
    ("x", "settings"),
    [
        (range(1, 11), {"alpha": 0.1}),
        (range(1, 11), {"alpha": -0.01}),
        ([1, 2, 3, 4, 35], {"alpha": 0.02, "batch": 5}),
        ([1, 2, 3, 4, 35], {"alpha": 0.1, "batch": 5, "mean": True}),
        (np.linspace(0, 10, 150), {"alpha": 0.02, "batch": 150}),
    ],
)
def test_ordinary_data_diverge_with_a_weight_near_the_limit(x: Any, settings: Any) -> None:
    problem = pose("linear", [[value] for value in x], [1 - value for value in x], **settings)
    state, _ = go(Interpreted(problem), State.first(np.zeros(2)), 100_000)
    assert state.verdict == DIVERGED
    assert 1e96 < np.abs(state.w).max() < 1e102


def test_large_numbers_alone_are_not_divergence() -> None:
    problem = pose("linear", [[1e30], [-5e29]], [-1e30, 5e29], alpha=1e-60)
    state, _ = go(Interpreted(problem), State.first(np.array([0, 1e30])), 500)
    assert state.verdict == OPEN
    assert state.w[1] == pytest.approx(-1)


def test_a_sum_that_overflows_is_caught_though_a_sigmoid_hides_it() -> None:
    problem = pose("sigmoid", [[1e30]], [1], hidden=[9] * 8, activation="relu")
    state, _ = go(Interpreted(problem), State.first(np.full(weight_count(problem), 1e30)), 1)
    assert (state.step, state.verdict) == (0, DIVERGED)
