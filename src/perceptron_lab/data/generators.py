"""Data drawn at random, so that the true error can be known.

Each generator is given `world`, for what all samples share, and `draw`, for this sample.
`snap` rounds coordinates, and is applied before anything is computed from them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from numpy.random import RandomState

from perceptron_lab.arrays import Floats
from perceptron_lab.data.table import Table, numeric_table

Snap = Callable[[Floats], Floats]


def balanced(draw: RandomState, size: int) -> Floats:
    """As many 0s as 1s, in a random order."""
    return draw.permutation(np.arange(size) % 2).astype(float)


def polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def separable(world: RandomState, draw: RandomState, size: int, noise: float, snap: Snap) -> Floats:
    """Points on either side of a hidden line. Noise then shakes some of them across it."""
    normal, offset = polar(1, world.uniform(0, 2 * np.pi, 1))[0], world.uniform(-1.2, 1.2)
    f, X, wrong = balanced(draw, size), np.zeros((size, 2)), np.ones(size, bool)
    while wrong.any():
        X[wrong] = snap(draw.uniform(-4, 4, (wrong.sum(), 2)))
        wrong = (2 * f - 1) * (X @ normal - offset) < 0.3
    return np.column_stack([snap(X + draw.normal(0, noise, X.shape)), f])


def overlapping(
    world: RandomState, draw: RandomState, size: int, noise: float, snap: Snap
) -> Floats:
    centre, middle = polar(1.3, world.uniform(0, 2 * np.pi, 1)), world.uniform(-1, 1, 2)
    f = balanced(draw, size)
    X = middle + (2 * f[:, None] - 1) * centre + draw.normal(0, noise, (size, 2))
    return np.column_stack([snap(X), f])


def circles(_: RandomState, draw: RandomState, size: int, noise: float, snap: Snap) -> Floats:
    f = balanced(draw, size)
    X = polar(3 - 1.9 * f, draw.uniform(0, 2 * np.pi, size))
    return np.column_stack([snap(X + draw.normal(0, noise, X.shape)), f])


def moons(_: RandomState, draw: RandomState, size: int, noise: float, snap: Snap) -> Floats:
    f = balanced(draw, size)
    X = (1 - 2 * f[:, None]) * (polar(2, draw.uniform(0, np.pi, size)) - [1, 0.5])
    return np.column_stack([snap(X + draw.normal(0, noise, X.shape)), f])


def spirals(_: RandomState, draw: RandomState, size: int, noise: float, snap: Snap) -> Floats:
    f = balanced(draw, size)
    along = np.empty(size)
    along[np.argsort(f, kind="stable")] = np.arange(size) * 2 / size % 1  # evenly, arm by arm
    X = polar(0.4 + 3.6 * along, 3.5 * np.pi * along + np.pi * f)
    return np.column_stack([snap(X + draw.normal(0, noise, X.shape)), f])


def noisy_line(
    world: RandomState, draw: RandomState, size: int, noise: float, snap: Snap
) -> Floats:
    intercept, slope = world.choice([-2, -1, 1, 2, 3]), world.choice([-2, -1, 1, 2])
    x = snap(draw.permutation((np.arange(size) + draw.uniform(0, 1, size)) * 5 / size - 1))
    return np.column_stack([x, snap(intercept + slope * x + draw.normal(0, noise, size))])


class Generator(NamedTuple):
    """A way to draw rows, with its default size and noise."""

    rows: Callable[..., Floats]
    size: int
    noise: float


GENERATORS = {
    "separable": Generator(separable, size=40, noise=0.0),
    "overlapping": Generator(overlapping, size=100, noise=1.2),
    "circles": Generator(circles, size=100, noise=0.25),
    "moons": Generator(moons, size=100, noise=0.25),
    "spirals": Generator(spirals, size=200, noise=0.05),
    "noisy-line": Generator(noisy_line, size=30, noise=1.0),
}


@dataclass(frozen=True)
class Recipe:
    """All that decides a generated table."""

    generator: str
    size: int
    noise: float
    seed: int
    whole: bool  # whole numbers, for work on paper

    def table(self, sample: int = 1) -> Table:
        """Sample 1 is the data. Others come from the same distribution."""
        world, draw = (np.random.RandomState([self.seed, k]) for k in (0, sample))
        digits = 0 if self.whole else 2
        generate = GENERATORS[self.generator].rows
        rows = generate(world, draw, self.size, self.noise, lambda X: X.round(digits) + 0.0)
        return numeric_table(
            self.generator, ("x1", "x2", "f") if rows.shape[1] == 3 else "xy", rows
        )
