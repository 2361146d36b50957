"""The table of an exercise: what is given at each step, and what is to be worked out."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from perceptron_lab.diagnosis.follow_through import quantities, quantity_of
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.columns import blank_tape, example_columns, headings, table_cells
from perceptron_lab.explain.rounding import number_on_paper
from perceptron_lab.explain.stages import last_layer_first, signal_name
from perceptron_lab.explain.symbols import ascii_heading, weight_name
from perceptron_lab.explain.trace import passages
from perceptron_lab.explain.updates import ERROR
from perceptron_lab.formulas.tree import parts
from perceptron_lab.rules.layout import Unit
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step

FEWEST_DECIMALS, MOST_DECIMALS = 4, 12
CHANGE_IN_UNITS = 50  # a usual change of a weight must be this many units of the last decimal
LARGEST_IN_FULL = 1e10  # a larger answer is written with a power of ten


class WorkedColumn(NamedTuple):
    """A number that is worked out at each step."""

    heading: str  # in symbols
    quantity: str  # as diagnosis/following.py names them
    place: int  # among the quantity's numbers

    @property
    def name(self) -> str:
        """Its name in JSON and in a table of answers, which scripts and forms rely on."""
        return ascii_heading(self.heading)

    @property
    def plain_heading(self) -> str:
        """Its heading on a sheet that has no symbols. Σ₁ is spelt out as sum(x1*delta)."""
        owner, is_sum, j = self.heading.partition("Σ")
        return ascii_heading(f"{owner}sum(x{j}·δ)") if is_sum else self.name


def signal_columns(setup: Setup) -> Iterator[WorkedColumn]:
    """Yield the columns of the forward pass, and then those of the backward pass."""
    layout, learner = setup.layout, setup.learner
    hidden, outputs = layout.units[: -layout.outputs], layout.units[-layout.outputs :]

    def of_units(quantity: str, units: list[Unit]) -> Iterator[WorkedColumn]:
        for unit in units:
            yield WorkedColumn(signal_name(layout, quantity, unit), quantity, unit.index)

    yield from of_units("h", hidden)
    yield from of_units("z", outputs)
    yield from of_units("h", outputs)
    if ERROR in parts(learner.delta):
        quantity = "delta" if learner.has_plain_delta else "error"
        for unit in outputs:
            yield WorkedColumn(f"f − {signal_name(layout, 'h', unit)}", quantity, unit.index)
    if not learner.has_plain_delta:
        yield from of_units("delta", outputs)
    yield from of_units("delta", last_layer_first(hidden))


def worked_columns(setup: Setup) -> Iterator[WorkedColumn]:
    def of_weights(quantity: str, letter: str) -> Iterator[WorkedColumn]:
        for j in setup.problem.shown_weights:
            yield WorkedColumn(weight_name(setup.problem, j, letter), quantity, j)

    if setup.learner.is_surface:
        yield from of_weights("sums", "push")
    else:
        yield from signal_columns(setup)
    if setup.settings.batch != 1:
        yield from of_weights("sums", "Σ")
    yield WorkedColumn("α", "alpha", 0)
    for target in (*setup.learner.memories, "w"):
        yield from of_weights(quantity_of(target), target)
    if setup.learner.averaged:
        yield from of_weights("average", "mean w")


class Blank(NamedTuple):
    """A cell that the student fills in."""

    row: int  # which is its step, from 0
    column: WorkedColumn

    @property
    def name(self) -> str:
        """Its heading in a table of answers."""
        return f"step {self.row + 1} {self.column.name}"

    @property
    def name_on_sheet(self) -> str:
        return f"step {self.row + 1} {self.column.plain_heading}"


class Exercise:
    """The steps of a run, up to where it stands, as a table with a row for each."""

    def __init__(self, run: Run) -> None:
        self.run, self.setup = run, run.experiment.setup
        self.steps = list(filter(None, map(run.step, range(1, run.state.step + 1))))
        self.columns = list(worked_columns(self.setup))
        self.right = list(map(quantities, self.steps))

    def answer(self, row: int, column: WorkedColumn) -> float:
        return number_on_paper(self.right[row][column.quantity][column.place])

    @cached_property
    def given_names(self) -> list[str]:
        return headings(example_columns(self.setup, *blank_tape(self.setup)), symbols=True)

    @cached_property
    def given(self) -> list[list[float]]:
        """Each step's number and example."""
        rows: list[list[float]] = []
        for passage in passages(self.run):
            for before, tape in passage.tapes():
                rows += table_cells(example_columns(passage.segment.setup, before, tape)).tolist()
        return rows

    def is_asked(self, step: Step, column: WorkedColumn) -> bool:
        """Whether the cell is a blank. A steady α is given, and inside a batch no weight moves."""
        if column.quantity == "alpha":
            return bool(self.setup.settings.decay) and step.closes_batch
        is_set_by_update = column.quantity in map(quantity_of, ("w", *self.setup.learner.memories))
        return step.closes_batch or not is_set_by_update

    @cached_property
    def blanks(self) -> list[Blank]:
        return [
            Blank(row, column)
            for row, step in enumerate(self.steps)
            for column in self.columns
            if self.is_asked(step, column)
        ]

    @cached_property
    def decimals(self) -> int:
        """How many decimals to round to: enough that a weight's change shows."""
        changes = [c for step in self.steps for c in np.abs(step.after.w - step.before.w) if c]
        usual = float(np.median(changes)) if changes else 1.0
        return min(max(FEWEST_DECIMALS, ceil(log10(CHANGE_IN_UNITS / usual))), MOST_DECIMALS)

    def answer_text(self, row: int, column: WorkedColumn) -> str:
        """Write an answer, rounded as the sheet asks."""
        value = self.answer(row, column)
        if abs(value) >= LARGEST_IN_FULL:
            return f"{value:.10g}"
        return f"{value:z.{self.decimals}f}".rstrip("0").rstrip(".")
