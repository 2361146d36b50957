"""The loop against the same sums in fractions, as a student would do them on paper."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import pytest
from test_rules_problems import AND, CORNERS, XOR, Interpreted, go, pose

from perceptron_lab.rules.state import (
    CLEAN,
    CYCLE,
    EACH_STEP,
    OPEN,
    State,
)
from perceptron_lab.training.plan import ON_PAPER

TENTH = Fraction(1, 10)


@dataclass
class Homework:
    unit: str
    X: list[list[Fraction]]
    f: list[Fraction]
    w: list[Fraction]
    alpha: Fraction
    decay: int
    batch: int
    mean: bool
    fixed_bias: bool
    low: int
    tie: str

    def h(self, z: Fraction, f: Fraction) -> Fraction | int:
        if self.unit == "linear":
            return z
        if z != 0:
            return 1 if z > 0 else self.low
        wrong = self.low if f == 1 else 1
        on_tie = {"positive": 1, "negative": self.low, "mistake": wrong}
        return on_tie[self.tie]

    def on_paper(self, epochs: int) -> Iterator[list[Any]]:
        """For each step: whether it was an update, z, h and the new weights."""
        w, updates, terms = self.w, 0, []
        for _ in range(epochs):
            for row, (x, f) in enumerate(zip(self.X, self.f, strict=True), 1):
                z = sum((wj * xj for wj, xj in zip(w, x, strict=True)), Fraction(0))
                h, before = self.h(z, f), w
                terms.append([xj * (f - h) for xj in x])
                if len(terms) == self.batch or row == len(self.X):
                    rate = self.alpha / (len(terms) if self.mean else 1)
                    rate *= Fraction(self.decay, self.decay + updates) if self.decay else 1
                    w = [wj + rate * sum(column) for wj, *column in zip(w, *terms, strict=True)]
                    w[0], terms = before[0] if self.fixed_bias else w[0], []
                updates += w != before
                yield [w != before, z, h, *w]

    def in_the_loop(self, epochs: int) -> np.ndarray:
        names = "decay", "batch", "mean", "fixed_bias", "low", "tie"
        problem = pose(
            self.unit, [x[1:] for x in self.X], self.f, x0=float(self.X[0][0]),
            alpha=float(self.alpha), **{name: getattr(self, name) for name in names},
        )  # fmt: skip
        start = State.first(np.array(self.w, float))
        _, tape = go(Interpreted(problem), start, epochs * problem.m, EACH_STEP)
        return np.column_stack([tape.updated, tape.z, tape.h, tape.weights])


def homework(seed: int, unit: str, scale: Fraction = Fraction(1), m: int = 0) -> Homework:
    dice = random.Random(seed)
    m, n = m or dice.randint(2, 7), dice.choice([1, 2, 2, 3, 5])
    x0, low = Fraction(dice.choice([1, 1, -1, 0])), dice.choice([0, -1])
    grain = scale * dice.choice([1, TENTH, 5 * TENTH])
    targets = [low, 1] if unit == "perceptron" else [k * TENTH for k in range(-5, 6)]
    start = dice.choice([0, TENTH])
    return Homework(
        unit,
        X=[[x0, *(grain * dice.randint(-3, 3) for _ in range(n))] for _ in range(m)],
        f=[Fraction(dice.choice(targets)) for _ in range(m)],
        w=[Fraction(start * dice.randint(-5, 5)) for _ in range(n + 1)],
        alpha=Fraction(dice.choice([1, 2, 3, 5, 7, 10]), 10 if unit == "perceptron" else 100),
        decay=dice.choice([0, 0, 0, 1, 1000]),
        batch=dice.choice([1, 1, 2, 3, m]),
        mean=dice.random() < 0.5,
        fixed_bias=dice.random() < 0.25,
        low=low,
        tie=["positive", "negative", "mistake"][dice.randrange(3)],
    )


@pytest.mark.parametrize("scale", [Fraction(1), Fraction(10**4), Fraction(1, 10**4)], ids=str)
def test_a_perceptron_follows_the_exact_trace(scale: Fraction) -> None:
    ties = 0
    for seed in range(150):
        work = homework(seed, "perceptron", scale)
        paper, ours = np.array(list(work.on_paper(20)), float), work.in_the_loop(20)
        assert (ours[:, [0, 2]] == paper[:, [0, 2]]).all(), seed
        assert (np.sign(ours) == np.sign(paper)).all(), seed
        assert not np.signbit(ours[ours == 0]).any(), seed
        np.testing.assert_allclose(ours[:, 3:], paper[:, 3:], 1e-9, 1e-14, err_msg=str(seed))
        ties += (paper[:, 1] == 0).sum()
    assert ties > 500


def test_a_linear_unit_follows_the_exact_trace() -> None:
    for seed in range(200):
        work = homework(seed, "linear")
        paper, ours = np.array(list(work.on_paper(3)), float), work.in_the_loop(3)
        np.testing.assert_allclose(ours, paper, rtol=1e-9, atol=0, err_msg=str(seed))


@pytest.mark.parametrize("batch", [ON_PAPER + 1, 230])
@pytest.mark.parametrize("unit", ["perceptron", "linear"])
def test_a_long_batch_gives_the_exact_sum(unit: str, batch: int) -> None:
    work = homework(1, unit, m=230)
    work.batch, work.mean = batch, True
    *_, (_, _, _, *w) = work.on_paper(3)
    np.testing.assert_allclose(work.in_the_loop(3)[-1, 3:], np.array(w, float), rtol=1e-9)


def test_terms_that_cancel_in_a_batch_are_no_update() -> None:
    problem = pose("linear", [[0], [0], [0], [0]], [0.1, 0.2, -0.3, 0], batch=4)
    state, _ = go(Interpreted(problem), State.first(np.zeros(2)), 4)
    assert (state.w.tolist(), state.updates) == ([0, 0], 0)


def test_a_weight_on_its_way_to_zero_stops_short_of_the_slow_subnormal_numbers() -> None:
    problem = pose("linear", [[0]], [0], alpha=0.5)
    state, _ = go(Interpreted(problem), State.first(np.ones(2)), 1200)
    assert 1e-200 < state.w[0] < 1e-100


def first_verdict(targets: list[int], **settings: Any) -> State:
    learner = Interpreted(pose("perceptron", CORNERS, targets, **settings))
    return learner.advance(State.first(np.zeros(3)), 1000)[0]


def test_and_ends_where_it_does_on_paper() -> None:
    state = first_verdict(AND, alpha=0.1)
    assert (state.verdict, state.updates) == (CLEAN, 11)
    assert state.w == pytest.approx([-0.3, 0.2, 0.1])


@pytest.mark.parametrize("alpha", [1, 0.1, 0.3])
def test_xor_cycles_at_its_third_epoch(alpha: float) -> None:
    state = first_verdict(XOR, alpha=alpha)
    assert (state.verdict, state.epoch) == (CYCLE, 3)
    assert state.w == pytest.approx([0, -alpha, 0])


@pytest.mark.parametrize("settings", [{"shuffled": True}, {"decay": 1000}], ids=str)
def test_no_cycle_is_claimed_when_epochs_differ(settings: dict[str, Any]) -> None:
    assert first_verdict(XOR, **settings).verdict == OPEN


def test_a_cycle_is_found_when_there_is_one_on_paper_and_only_then() -> None:
    cycles = 0
    for seed in range(80):
        work = homework(seed, "perceptron")
        m, x0 = len(work.X), float(work.X[0][0])
        work.alpha, work.decay, work.batch, work.fixed_bias = TENTH, 0, 1, False
        steps = list(work.on_paper(64))
        ends = [work.w, *(step[3:] for step in steps[m - 1 :: m])]
        wrong = [step[2] != work.f[k % m] for k, step in enumerate(steps)]
        repeats = [k for k in range(1, 65) if ends[k] in ends[:k] and any(wrong[k * m - m : k * m])]
        features = [x[1:] for x in work.X]
        problem = pose(work.unit, features, work.f, x0=x0, alpha=0.1, low=work.low, tie=work.tie)
        state, _ = Interpreted(problem).advance(State.first(np.array(work.w, float)), 64 * m)
        if state.verdict == CYCLE:
            assert state.epoch in repeats, seed
            cycles += 1
        else:  # Brent's method needs up to three times the epochs of the first repeat
            assert not repeats or 3 * repeats[0] > 64, seed
    assert cycles > 20
