"""A training problem: a learner, its hyperparameters and its examples."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import paper
from perceptron_lab.rules.layout import Layout
from perceptron_lab.rules.learner import SETTINGS, Learner


class Hyperparameters(NamedTuple):
    """The settings that the training loop reads. experiment/options.py says what each means."""

    alpha: float = 1.0
    decay: float = 0.0
    batch: int = 1
    mean: bool = False
    order: str | tuple[int, ...] = "given"  # or shuffled, or the rows' numbers from 1
    seed: int = 0
    x0: int = 1
    fixed_bias: bool = False
    low: float = 0.0  # the label that is not 1
    tie: str = "positive"  # what a threshold makes of z = 0: positive, negative or mistake
    margin: float = 0.0
    beta: float = 0.9
    beta2: float = 0.999
    l1: float = 0.0
    l2: float = 0.0


def decayed(alpha: float, c: float, updates: int) -> float:
    """α(t) = α·c / (c + t), after t updates. A c of 0 stands for no decay."""
    return alpha * c / (c + updates) if c else alpha


@dataclass(frozen=True, eq=False)
class Examples:
    """X has x₀ in its first column. F has a column for each output unit."""

    X: Floats
    F: Floats
    exact_row: Callable[[int], list[Fraction]] | None = None  # a row of X, without its rounding

    @cached_property
    def largest_x(self) -> Floats:
        """The largest |x_j| of each feature."""
        return np.asarray(np.maximum(self.X.max(axis=0, initial=0), -self.X.min(axis=0, initial=0)))

    @cached_property
    def squared_lengths(self) -> Floats:
        total = np.zeros(len(self.X))
        for column in self.X.T:  # in one order on every machine
            total += column * column
        return total

    @cached_property
    def denominator(self) -> int:
        """The power of ten that makes X whole, or 0 if there is none."""
        return paper.decimal_denominator(self.X)


@dataclass(frozen=True, eq=False)
class Problem:
    """All that decides the next state, given the present one."""

    learner: Learner
    hyperparameters: Hyperparameters
    examples: Examples
    start_denominator: int = 1  # of the weights that it starts from; 0 if they have none

    @property
    def X(self) -> Floats:
        return self.examples.X

    @property
    def F(self) -> Floats:
        return self.examples.F

    @property
    def m(self) -> int:
        """The number of examples."""
        return len(self.X)

    @property
    def layout(self) -> Layout:
        return self.learner.layout

    @property
    def batched(self) -> bool:
        return self.hyperparameters.batch > 1

    @cached_property
    def shown_weights(self) -> list[int]:
        """The places of the weights that matter: all of them, but for the biases if x₀ is 0."""
        dead = set(self.layout.biases) if self.hyperparameters.x0 == 0 else set()
        return [j for j in range(self.layout.weight_count) if j not in dead]

    def alpha_after(self, updates: int) -> float:
        return decayed(self.hyperparameters.alpha, self.hyperparameters.decay, updates)

    def constants(self, f: Floats | float = 0.0) -> dict[str, Any]:
        """The settings that a formula may use. Only the tie rule `mistake` looks at f."""
        given = self.hyperparameters
        values = {name: getattr(given, name) for name in (*SETTINGS, "low")}
        if given.tie == "mistake":
            return values | {"on_tie": np.where(f == 1, given.low, 1.0)}
        return values | {"on_tie": 1.0 if given.tie == "positive" else given.low}

    @cached_property
    def weight_denominator(self) -> int:
        """On paper every weight is always a fraction with this denominator; 0 if that is not so."""
        learner, given = self.learner, self.hyperparameters
        steady = learner.is_plain and not given.decay and not learner.layout.is_network
        if not (steady and learner.has_whole_delta) or (self.F % 1).any():
            return 0
        terms = lcm(given.batch, self.m % given.batch or 1) if given.mean else 1
        of_change = paper.denominator_of([given.alpha]) * self.examples.denominator * terms
        denominator = lcm(self.start_denominator, of_change)
        return denominator if denominator <= paper.FINEST else 0
