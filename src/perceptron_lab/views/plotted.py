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


class Rival(NamedTuple):
    """Other weights, to compare with the present ones."""

    setup: Setup
    w: Floats
    name: str
    ink: str
    stroke: Stroke = "dotted"

    def along(self, path: Floats) -> Lines:
        return Lines(path, self.ink, self.stroke, self.name, is_tagged=True)


@dataclass(frozen=True, eq=False)
class Plotted:
    setup: Setup
    first: Dataset  # the data before any edit, so that edits leave the axes still
    room: Room
    w: Floats | None  # None while it would give an answer away
    called: str = "now"
    before: Rival | None = None
    rivals: tuple[Rival, ...] = ()
    row: int | None = None  # the current example
    witness: tuple[int, ...] = ()
    margin: float = 0.0  # lines are drawn where z is this, and minus this
    pair: Pair | None = None  # inputs to plot, where there are more than two
    shows_sides: bool = True  # which side is which, and so each h

    @property
    def others(self) -> list[Rival]:
        return [*self.rivals, *([self.before] if self.before else [])]

    def rings(self, place_of: Callable[[int], Place]) -> Iterator[Ring]:
        yield from (Ring(place_of(row), "witness") for row in self.witness)
        if self.row is not None:
            yield Ring(place_of(self.row), "current")

    def z_of(self, rows: Ints) -> Floats | None:
        """If it may be shown."""
        if self.w is None or not self.shows_sides:
            return None
        return hypothesis.sums(self.setup.problem, self.w, self.setup.problem.X[rows])


def thinned(places: Floats, classes: Ints, across: Span, up: Span, room: Room) -> Ints:
    """Of very many rows, one of each class for each spot that can be told from the next."""
    if len(places) <= 2000 * room.detail:
        return np.arange(len(places))
    spots = np.array([room.columns, room.rows]) * 2 * room.detail**0.5
    shares = (places - (across[0], up[0])) / (length(across), length(up))
    columns, rows = (shares * spots).astype(np.int64).T
    return np.unique((classes << 40) + (columns << 20) + rows, return_index=True)[1]


def in_file_units(setup: Setup, targets: Floats) -> Floats:
    """Of f or h, with a column for each output."""
    return setup.target_scaling.undo(targets) if setup.target_scaling else targets


@np.errstate(over="ignore", invalid="ignore")
def predictions(setup: Setup, w: Floats, X: Floats) -> Floats:
    """h in the file's own units, with a row for each example."""
    h = hypothesis.outputs(setup.problem, hypothesis.sums(setup.problem, w, X))
    return in_file_units(setup, h.T)


def why_no_boundary(setup: Setup, w: Floats) -> str:
    if not w.any():
        return "no boundary: the weights are all 0"
    if not np.delete(w, setup.layout.biases).any():
        return "no boundary: h is the same everywhere"
    return "boundary off the page"
