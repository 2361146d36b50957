"""What a plot of the examples is to show, whichever kind of plot suits them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.views.scene import Lines, Place, Ring, Stroke
from perceptron_lab.views.spans import Span, length
from perceptron_lab.views.subject import Pair, Room


class Comparison(NamedTuple):
    """Other weights, to compare with the present ones."""

    setup: Setup
    w: Floats
    name: str
    ink: str
    stroke: Stroke = "dotted"

    def along(self, path: Floats) -> Lines:
        """Return a line along this path, in the style of these weights."""
        return Lines(path, self.ink, self.stroke, self.name, is_tagged=True)


@dataclass(frozen=True, eq=False)
class Plotted:
    """The examples, weights and lines that a plot is to show."""

    setup: Setup
    first: Dataset  # the data before any edit, so that edits leave the axes still
    room: Room
    w: Floats | None  # None while it would give an answer away
    called: str = "now"  # the name of the line that w gives
    before: Comparison | None = None
    comparisons: tuple[Comparison, ...] = ()
    row: int | None = None  # the current example
    witness: tuple[int, ...] = ()  # rows that prove that the classes are not separable
    margin: float = 0.0  # lines are drawn where z is this, and minus this
    pair: Pair | None = None  # inputs to plot, where there are more than two
    shows_sides: bool = True  # which side is which, and so each h

    @property
    def others(self) -> list[Comparison]:
        """All the other weights, with those from before this step last."""
        return [*self.comparisons, *([self.before] if self.before else [])]

    def rings(self, place_of: Callable[[int], Place]) -> Iterator[Ring]:
        yield from (Ring(place_of(row), "witness") for row in self.witness)
        if self.row is not None:
            yield Ring(place_of(self.row), "current")

    def z_of(self, rows: Ints) -> Floats | None:
        """Return z for these rows, if it may be shown."""
        if self.w is None or not self.shows_sides:
            return None
        return hypothesis.sums(self.setup.problem, self.w, self.setup.problem.X[rows])


def thinned(places: Floats, classes: Ints, across: Span, up: Span, room: Room) -> Ints:
    """Return the rows to draw. Of very many, keep one of each class at each spot on the page."""
    if len(places) <= 2000 * room.detail:
        return np.arange(len(places))
    spots = np.array([room.columns, room.rows]) * 2 * room.detail**0.5
    shares = (places - (across[0], up[0])) / (length(across), length(up))
    columns, rows = (shares * spots).astype(np.int64).T
    keys = (classes << 40) + (columns << 20) + rows  # one number for each class and spot
    _, first_of_each = np.unique(keys, return_index=True)
    return first_of_each


def in_file_units(setup: Setup, targets: Floats) -> Floats:
    """Undo any standardising of f or h, which have a column for each output."""
    return setup.target_scaling.undo(targets) if setup.target_scaling else targets


@np.errstate(over="ignore", invalid="ignore")
def predictions(setup: Setup, w: Floats, X: Floats) -> Floats:
    """Return h in the file's own units, with a row for each example."""
    h = hypothesis.outputs(setup.problem, hypothesis.sums(setup.problem, w, X))
    return in_file_units(setup, h.T)


def why_no_boundary(setup: Setup, w: Floats) -> str:
    if not w.any():
        return "no boundary: the weights are all 0"
    if not np.delete(w, setup.layout.biases).any():
        return "no boundary: h is the same everywhere"
    return "boundary off the page"
