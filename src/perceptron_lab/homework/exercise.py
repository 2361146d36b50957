"""The table of an exercise: what is given at each step, and what is to be worked out."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from perceptron_lab.diagnosis.following import memory_key, quantities
from perceptron_lab.diagnosis.names import signal_name
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.columns import example_columns
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.explain.symbols import in_ascii, weight_name
from perceptron_lab.explain.trace import passages
from perceptron_lab.formulas.tree import apply, parts
from perceptron_lab.rules.learner import F, H
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step

DECIMALS = 4  # at the least
CHANGE_IN_UNITS = 50  # a usual change of a weight must be this many units of the last decimal


class Column(NamedTuple):
    heading: str
    quantity: str  # as diagnosis/following.py names them
    place: int

    @property
    def name(self) -> str:
        return in_ascii(self.heading).replace(" ", "")


def signal_columns(setup: Setup) -> Iterator[Column]:
    layout, learner = setup.layout, setup.learner
    hidden, outputs = layout.units[: -layout.outputs], layout.units[-layout.outputs :]
    for quantity, units in ("h", hidden), ("z", outputs), ("h", outputs):
        yield from (Column(signal_name(layout, quantity, u), quantity, u.index) for u in units)
    for unit in outputs if apply("-", F, H) in parts(learner.delta) else ():
        heading = f"f − {signal_name(layout, 'h', unit)}"
        yield Column(heading, "delta" if learner.has_plain_delta else "error", unit.index)
    for unit in ([] if learner.has_plain_delta else outputs) + sorted(
        hidden, key=lambda u: -u.layer
    ):
        yield Column(signal_name(layout, "delta", unit), "delta", unit.index)


def worked_columns(setup: Setup) -> Iterator[Column]:
    def each_weight(quantity: str, letter: str) -> Iterator[Column]:
        for j in setup.problem.shown_weights:
            yield Column(weight_name(setup.problem, j).replace("w", letter), quantity, j)

    if setup.learner.is_surface:
        yield from each_weight("sums", "push")
    else:
        yield from signal_columns(setup)
    if setup.settings.batch != 1:
        yield from each_weight("sums", "Σ")
    yield Column("α", "alpha", 0)
    for name in setup.learner.memories:
        yield from each_weight(memory_key(name), name)
    yield from each_weight("w", "w")
    if setup.learner.averaged:
        yield from each_weight("average", "mean w")


class Exercise:
    """The steps of a run, up to where it stands."""

    def __init__(self, run: Run) -> None:
        self.run, self.setup = run, run.experiment.setup
        self.steps = list(filter(None, map(run.step, range(1, run.state.step + 1))))
        self.columns = list(worked_columns(self.setup))
        self.right = list(map(quantities, self.steps))
        self.answers = [
            [number_on_paper(right[column.quantity][column.place]) for column in self.columns]
            for right in self.right
        ]

    @property
    def given_names(self) -> list[str]:
        setup, state = self.setup, self.run.state
        tape = self.run.segment.trainer.advance(state, 0)[1]
        return [h for column in example_columns(setup, state, tape) for h in column.headings if h]

    @cached_property
    def given(self) -> list[list[float]]:
        """For each step: its number, and the example."""
        rows: list[list[float]] = []
        for segment, first, last, _ in passages(self.run):
            for before, tape in segment.tapes(first, last):
                found = example_columns(segment.setup, before, tape)
                shown = [bool(heading) for column in found for heading in column.headings]
                rows += (np.hstack([column.values for column in found])[:, shown] + 0.0).tolist()
        return rows

    def is_asked(self, step: Step, column: Column) -> bool:
        """Inside a batch the weights stand still, and a steady α is given."""
        if column.quantity == "alpha":
            return bool(self.setup.settings.decay) and step.closes_batch
        return step.closes_batch or not (column.quantity == "w" or "memory" in column.quantity)

    @cached_property
    def blanks(self) -> dict[str, tuple[int, int]]:
        """Each one's row and column, by its name in a table of answers."""
        return {
            f"step {step.number} {column.name}": (row, k)
            for row, step in enumerate(self.steps)
            for k, column in enumerate(self.columns)
            if self.is_asked(step, column)
        }

    @cached_property
    def decimals(self) -> int:
        """To round to: enough that a weight's change shows."""
        changes = [c for step in self.steps for c in np.abs(step.after.w - step.before.w) if c]
        usual = float(np.median(changes)) if changes else 1.0
        return min(max(DECIMALS, ceil(log10(CHANGE_IN_UNITS / usual))), 12)

    def rounded(self, value: float) -> str:
        if abs(value) >= 1e10:
            return f"{value:.10g}"
        return f"{round(value, self.decimals) + 0.0:.{self.decimals}f}".rstrip("0").rstrip(".")
