"""A run is the same, bit for bit, compiled or interpreted, in one call or in many."""

from dataclasses import replace
from typing import Any

import numpy as np
import pytest
from test_rules_problems import Interpreted, bits, go, pose, weight_count

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.problem import Examples, Problem
from perceptron_lab.rules.state import (
    EACH_STEP,
    EACH_UPDATE,
    State,
)
from perceptron_lab.training.trainer import Trainer

# Each takes a while to compile. Between them they have every length of vector, and every
KINDS: dict[str, dict[str, Any]] = {
    "perceptron": {"unit": "perceptron", "n": 2},
    "wide perceptron": {"unit": "perceptron", "n": 46, "fixed_bias": True},
    "perceptron in batches": {"unit": "perceptron", "n": 5, "batches": [2, 7, 150]},
    "linear": {"unit": "linear", "n": 10},
    "linear in batches": {"unit": "linear", "n": 2, "batches": [3, 120, 150]},
    "sigmoid": {"unit": "sigmoid", "n": 2},
    "sigmoid in batches": {"unit": "sigmoid", "n": 4, "batches": [3, 150], "fixed_bias": True},
    "tanh network": {"unit": "sigmoid", "n": 2, "hidden": [13, 3], "activation": "tanh"},
    "relu network in batches": {
        "unit": "linear", "n": 3, "outputs": 2, "hidden": [4, 8], "activation": "relu",
        "batches": [2, 150], "fixed_bias": True,
    },
    "adam with penalties": {"unit": "sigmoid", "n": 3, "optimiser": "adam", "l1": 0.1, "l2": 0.1},
    "averaged passive-aggressive": {"unit": "passive-aggressive", "n": 2, "average": True},
    "softmax with momentum": {
        "unit": "sigmoid", "n": 3, "outputs": 3, "classes": "abc", "optimiser": "momentum",
    },
}  # fmt: skip
EACH_KIND = pytest.mark.parametrize("kind", KINDS)
STEPS = 340


def example(
    seed: int, unit: str, n: int, outputs: int = 1, batches: tuple[int, ...] = (1,), **kind: Any
) -> tuple[Problem, State]:
    """Decimals, so that there are ties and weights cancel."""
    dice = np.random.default_rng(seed)
    batch, low = batches[seed % len(batches)], -(seed % 2) * (unit == "perceptron")
    m = max(batch, dice.choice([4, 11]))
    problem = pose(
        unit, dice.integers(-3, 4, (m, n)) / 10, dice.choice([low, 1], (m, outputs)),
        x0=dice.choice([1, -1, 0]), alpha=dice.choice([0.1, 0.3]), decay=dice.choice([0, 0, 10]),
        batch=batch, mean=batch > 10 or seed % 3 == 0, shuffled=n > 4, seed=seed, low=low,
        tie=["positive", "negative", "mistake"][n % 3], log_loss=unit == "sigmoid" and n > 2,
        **kind,
    )  # fmt: skip
    scale = 1000 if unit == "sigmoid" and seed % 5 == 4 else 0.1  # far out on the sigmoid too
    return problem, State.first(
        scale * dice.integers(-5, 6, weight_count(problem)).astype(float),
        len(problem.learner.memories),
    )


def compiled(problem: Problem) -> Trainer:
    learner = Trainer(problem)
    if not learner.is_compiled:
        learner.compile()
    return learner


@EACH_KIND
def test_compiled_code_gives_the_interpreters_bits(kind: str) -> None:
    for seed in range(12):
        problem, start = example(seed, **KINDS[kind])
        slow, fast, record = Interpreted(problem), compiled(problem), seed // 4
        expected, written = go(slow, start, STEPS, record)
        state, tape = go(fast, start, STEPS, record)
        assert bits(state) == bits(expected), seed
        assert tape.cells.tobytes() == written.cells.tobytes(), seed
        assert state.step == STEPS


@EACH_KIND
@pytest.mark.parametrize("make", [Interpreted, compiled])
def test_splitting_a_run_into_calls_changes_nothing(kind: str, make: Any) -> None:
    for seed in range(4 if make is Interpreted else 24):
        problem, start = example(seed, **KINDS[kind])
        learner, dice = make(problem), np.random.default_rng(seed)
        whole, _ = go(learner, start, STEPS)
        state = start
        while state.step < STEPS:
            learner.advance(start, 1)  # a look at another step must leave no trace
            steps = min(int(dice.choice([0, 1, 2, 5, 70])), STEPS - state.step)
            state, _ = go(learner, state, steps, int(dice.integers(3)), int(dice.integers(1, 9)))
        assert bits(state) == bits(whole), seed


@EACH_KIND
def test_the_tape_of_updates_is_the_tape_of_steps_without_the_idle_ones(kind: str) -> None:
    problem, start = example(1, **KINDS[kind])
    learner = compiled(problem)
    state, steps = go(learner, start, STEPS, EACH_STEP)
    _, updates = go(learner, start, STEPS, EACH_UPDATE, lines=3)
    assert updates.cells.tolist() == steps.cells[steps.updated].tolist()
    assert len(updates) == state.updates > 0


def test_ties_are_still_seen_late_in_a_long_call() -> None:
    for seed in range(8):
        problem, state = example(seed, **KINDS["perceptron"])
        learner = compiled(problem)
        whole, _ = go(learner, state, 3 * 10_000)
        while state.step < whole.step:
            state, _ = go(learner, state, 10_000 // 10)
        assert bits(state) == bits(whole), seed


def test_data_too_large_for_the_cache_give_the_same_bits() -> None:
    dice = np.random.default_rng(0)
    X, f = dice.normal(size=(5000, 50)), dice.normal(size=5000)
    problem = pose("linear", X, f, alpha=0.01, shuffled=True, seed=2**32 - 1)
    start = State.first(np.zeros(51))
    expected, _ = go(Interpreted(problem), start, 320)
    assert bits(go(compiled(problem), start, 320)[0]) == bits(expected)


def test_one_compilation_serves_arrays_of_any_layout() -> None:
    problem, start = example(0, **KINDS["linear"])
    expected, _ = go(compiled(problem), start, STEPS)
    X: Floats = np.asfortranarray(problem.X)
    X.flags.writeable = False
    assert bits(
        go(Trainer(replace(problem, examples=Examples(X, problem.F))), start, STEPS)[0]
    ) == bits(expected)
