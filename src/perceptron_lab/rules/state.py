"""A learner's state after some steps, and the tape on which the loop records its steps."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.rules.layout import Layout

# The counters. PLACE and MISTAKES count within the epoch, and AGE in epochs since the last edit.
# APPLIED counts how often the update was applied; UPDATES, how often that changed a weight.
EPOCHS, PLACE, UPDATES, APPLIED, MISTAKES, AGE, VERDICT = range(7)
OPEN, CLEAN, CYCLE, DIVERGED = range(4)  # verdicts; CLEAN is an epoch with no mistake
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
    def first(cls, w: Floats, memories: int = 0) -> State:
        """The state at step 0, for an update with so many memories."""
        blank = np.zeros((memories, len(w)))
        return cls(
            step=0,
            w=w,
            memories=blank,
            total=np.zeros(len(w)),
            weight_sum=np.zeros(len(w)),
            counters=np.zeros(VERDICT + 1, np.int64),
            earlier=np.append(w, blank),
            best=w,
            best_error=np.inf,
        )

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
        """How often the update has been applied, which is the t in its formula."""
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
        self.cells = cells
        self.epochs, self.alphas = cells[:, EPOCH], cells[:, ALPHA]
        units, after_signals = len(layout.units), SIGNALS + 3 * len(layout.units)
        self.z = cells[:, SIGNALS : SIGNALS + units]
        self.h = cells[:, SIGNALS + units : SIGNALS + 2 * units]
        self.delta = cells[:, SIGNALS + 2 * units : after_signals]
        self.weights = cells[:, after_signals : after_signals + layout.weight_count]
        self.memories = cells[:, after_signals + layout.weight_count :]

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def rows(self) -> Ints:
        return self.cells[:, ROW].astype(np.int64)

    @property
    def updated(self) -> Flags:
        return self.cells[:, UPDATED] > 0
