"""What the loop is given, and where it stands."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.rules import loop
from perceptron_lab.rules.network import Layers


@dataclass(frozen=True, eq=False)
class Problem:
    """A learner and its examples. X has x₀ in its first column; F has a column for each output."""

    unit: int  # the kind of unit that gives h
    layers: Layers | None  # None for a single unit
    task: loop.Task
    X: Floats
    F: Floats

    @property
    def m(self) -> int:
        return len(self.X)

    @property
    def batched(self) -> bool:
        return self.task.batch > 1

    @property
    def sizes(self) -> list[int]:
        """The number of features, then of units in each layer."""
        return [self.X.shape[1] - 1, 1] if self.layers is None else self.layers.sizes.tolist()


@dataclass(frozen=True, eq=False)
class State:
    """All that the steps so far have left behind. Its arrays are never changed."""

    step: int
    w: Floats
    total: Floats  # the batch's sum so far
    clock: Ints
    mark: Floats
    best: Floats  # the pocket
    best_error: float

    @classmethod
    def first(cls, w: Floats) -> "State":
        return cls(0, w, np.zeros_like(w), np.zeros(loop.VERDICT + 1, np.int64), w, w, np.inf)

    @property
    def place(self) -> int:
        """How many of this epoch's examples have been presented."""
        return int(self.clock[loop.PLACE])

    @property
    def epoch(self) -> int:
        """The number of epochs begun."""
        return int(self.clock[loop.EPOCHS]) + (self.place > 0)

    @property
    def updates(self) -> int:
        return int(self.clock[loop.UPDATES])

    @property
    def verdict(self) -> int:
        return int(self.clock[loop.VERDICT])
