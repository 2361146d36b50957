"""A learner's state after some steps, and the tape on which the loop records its steps."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.rules.layout import Layout

# The counters. PLACE and MISTAKES count within the epoch, and AGE in epochs since the last edit.
# APPLIED counts how often the update was applied; UPDATES, how often that changed a weight.
EPOCHS, PLACE, UPDATES, APPLIED, MISTAKES, AGE, VERDICT = range(7)
OPEN, CLEAN, CYCLE, DIVERGED = range(4)  # verdicts
NOTHING, EACH_UPDATE, EACH_STEP = range(3)  # what goes on the tape
ROW, EPOCH, ALPHA, UPDATED, SIGNALS = range(5)  # where things stand in a line of tape


@dataclass(frozen=True, eq=False)
class State:
    """All that the steps so far have left behind. Its arrays are never changed."""

    step: int
    w: Floats
    memories: Floats  # a row for each memory of the update
    total: Floats  # the batch's sum so far
    weight_sum: Floats  # of the weights after every step, if their average is wanted
    counters: Ints
    earlier: Floats  # the weights and then the memories at an earlier epoch's end, to find a cycle
    best: Floats  # the pocket
    best_error: float

    @classmethod
    def first(cls, w: Floats, memories: int = 0) -> "State":
        zeros, counters = np.zeros((memories, len(w))), np.zeros(VERDICT + 1, np.int64)
        return cls(0, w, zeros, 0 * w + 0, 0 * w + 0, counters, np.append(w, zeros), w, np.inf)

    @property
    def place(self) -> int:
        """How many of this epoch's examples have been presented."""
        return int(self.counters[PLACE])

    @property
    def epochs_done(self) -> int:
        return int(self.counters[EPOCHS])

    @property
    def epoch(self) -> int:
        """The number of epochs begun."""
        return self.epochs_done + (self.place > 0)

    @property
    def updates(self) -> int:
        return int(self.counters[UPDATES])

    @property
    def applied(self) -> int:
        """The update's t."""
        return int(self.counters[APPLIED])

    @property
    def verdict(self) -> int:
        return int(self.counters[VERDICT])

    @property
    def average(self) -> Floats:
        return self.weight_sum / self.step if self.step else self.w


class Tape:
    """A line for each step recorded, with what that step left.

    z, h and δ have a column for every unit, in the order of `layout.units`: output units come last.
    """

    def __init__(self, cells: Floats, layout: Layout) -> None:
        self.cells, self.epochs, self.alphas = cells, cells[:, EPOCH], cells[:, ALPHA]
        h, delta, weights = (SIGNALS + k * len(layout.units) for k in (1, 2, 3))
        memories = weights + layout.weight_count
        self.z, self.h, self.delta = cells[:, SIGNALS:h], cells[:, h:delta], cells[:, delta:weights]
        self.weights, self.memories = cells[:, weights:memories], cells[:, memories:]

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def rows(self) -> Ints:
        return self.cells[:, ROW].astype(np.int64)

    @property
    def updated(self) -> Flags:
        return self.cells[:, UPDATED] > 0
