"""The shuffle and e^x, which saved experiments replay."""

import hashlib
import math
import random
from collections import Counter
from decimal import Decimal
from itertools import permutations

import numpy as np
import pytest
from test_rules_problems import Interpreted, go, pose

from perceptron_lab.formulas import arithmetic, exponential
from perceptron_lab.rules.state import (
    EACH_STEP,
    State,
)
from perceptron_lab.training import order


def shuffled(m: int, seed: int, epoch: int) -> tuple[int, ...]:
    rows = np.zeros(m, np.int64)
    order.shuffle(rows.data, seed, epoch)  # type: ignore[arg-type]
    return tuple(rows.tolist())


def test_the_shuffle_never_changes() -> None:
    """Worked out separately, in C, with the standard library's seed48 and mrand48."""
    assert shuffled(10, 0, 0) == (4, 2, 8, 6, 7, 5, 9, 1, 3, 0)
    assert shuffled(10, 0, 1) == (3, 0, 2, 7, 5, 6, 9, 4, 1, 8)
    assert shuffled(10, 1, 0) == (0, 7, 9, 3, 1, 8, 6, 4, 2, 5)
    assert shuffled(10, 4294967295, 1000000000000) == (4, 1, 6, 5, 2, 7, 0, 9, 3, 8)
    digest = hashlib.sha256(str(shuffled(50_000, 7, 3)).encode()).hexdigest()
    assert digest[:16] == "6abdee523f2167d4"


@pytest.mark.parametrize("m", [1, 2, 7, 1000])
def test_every_row_comes_once(m: int) -> None:
    assert sorted(shuffled(m, 3, 4)) == list(range(m))


def chi_squared(counts: Counter[object], cells: int) -> float:
    expected = counts.total() / cells
    return sum(count**2 / expected for count in counts.values()) - counts.total()


@pytest.mark.parametrize("vary", ["seed", "epoch"])
def test_all_orders_are_equally_likely(vary: str) -> None:
    keys = [(k, 0) if vary == "seed" else (0, k) for k in range(12_000)]
    counts: Counter[object] = Counter(shuffled(4, *key) for key in keys)
    assert set(counts) == set(permutations(range(4)))
    assert chi_squared(counts, 24) < 49.73  # the 99.9% point, for 23 degrees of freedom


def test_an_epoch_says_nothing_of_the_next() -> None:
    pairs = ((shuffled(3, 0, k), shuffled(3, 0, k + 1)) for k in range(0, 12_000, 2))
    assert chi_squared(Counter(pairs), 36) < 66.62  # the 99.9% point, for 35


def test_the_loop_presents_each_epoch_in_its_order() -> None:
    learner = Interpreted(pose("linear", np.zeros((6, 1)), np.zeros(6), shuffled=True, seed=9))
    _, tape = go(learner, State.first(np.zeros(2)), 15, EACH_STEP)
    orders = [shuffled(6, 9, epoch) for epoch in range(3)]
    assert tape.rows.tolist() == [*orders[0], *orders[1], *orders[2][:3]]


@pytest.mark.parametrize(("reach", "ulps"), [(1e-9, 1), (1, 1.5), (32, 1.5), (700, 3)])
def test_exp_is_right_to_its_last_digit(reach: float, ulps: float) -> None:
    dice = random.Random(0)
    for x in [-reach, 0.0, reach, *(dice.uniform(-reach, reach) for _ in range(2000))]:
        assert abs(Decimal(exponential.exp(x)) - Decimal(x).exp()) <= ulps * math.ulp(
            math.exp(x)
        ), x


def test_the_sigmoid_never_overflows() -> None:
    zs = [-math.inf, -1e300, -710.0, 0.0, 710.0, 1e300, math.inf]
    assert [arithmetic.sigmoid(z) for z in zs] == [0, 0, 0, 0.5, 1, 1, 1]
