"""All that a view is given: a run, the moment in it, and what the viewer has chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import rate
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.work import Background, complete

Pair = tuple[int, int]
GUTTER = 4  # characters for the ticks at the left of a plot, unless they need more


class Room(NamedTuple):
    """How much there is to draw on, counted in characters that are twice as high as wide."""

    columns: int
    rows: int
    detail: float = 1.0  # how many times a frame's work may be spent on it

    @property
    def is_figure(self) -> bool:
        return self.detail > 1

    @property
    def aspect(self) -> float:
        """The width of a plot that fills the room, over its height."""
        return max(self.columns - GUTTER, 1) / (2 * max(self.rows, 1))


class Fetch(Protocol):
    """Gives the result of some background work, or None if the caller cannot wait for it."""

    def __call__[T](self, background: Background[T], /) -> T | None: ...


def wait_for[T](background: Background[T]) -> T:
    return complete(background.wait())


def pinned_name(pinned: Setup, own: Setup) -> str:
    """Name a pinned run by the first thing in which it differs from the present one."""
    for theirs, ours in (
        (pinned.settings.optimiser, own.settings.optimiser),
        (pinned.settings.learner, own.settings.learner),
        (rate(pinned), rate(own)),
    ):
        if theirs != ours:
            return f"pinned: {theirs}"
    return "pinned"


def weights_at(run: Run, moment: Moment | None) -> Floats:
    """Return the weights on show. Inside a step, only some units may have been updated."""
    return moment.weights if moment and moment.stage else run.state.w


@dataclass(frozen=True, eq=False)
class Subject:
    """What a view is to show, and how much room it has."""

    run: Run
    room: Room
    moment: Moment | None  # None at the start, and after an edit
    pinned: Run | None = None
    row: int | None = None  # chosen in the table
    unit: int | None = None  # chosen, as its place in `layout.units`
    inputs_shown: Pair | None = None
    weights_shown: Pair | None = None
    digits: int = 4
    is_predicting: bool = False  # nothing may give the next step away
    # A lesson may not have taught these yet.
    hides_best: bool = False  # the least-squares line, and the minimum
    hides_curves: bool = False  # slopes and δs, and any curve but the neuron's own
    # A screen cannot wait. It takes what is ready, and is told when to draw again.
    fetch: Fetch = wait_for
    draw_again: Callable[[], None] | None = None

    @classmethod
    def of(cls, run: Run, room: Room) -> Subject:
        """Return the run as it stands, with nothing chosen."""
        step = None if run.last_edit else run.step(run.state.step)
        return cls(run, room, Moment(step) if step else None)

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def w(self) -> Floats:
        return weights_at(self.run, self.moment)

    @property
    def is_asking(self) -> bool:
        """Whether the student is being asked about this step, so that it must not be given away."""
        return self.moment is not None and self.moment.is_asked

    @property
    def current_row(self) -> int | None:
        """The row that is chosen in the table, or else the row of this step."""
        if self.row is None and self.moment:
            return self.moment.step.row
        return self.row

    @property
    def next_step(self) -> Step | None:
        """The next step, if it is quick to find and may be shown."""
        run = self.run
        if self.is_predicting or run.next_edit or not run.is_near(run.state.step + 1):
            return None
        return run.step(run.state.step + 1)

    @property
    def earlier_w(self) -> Floats | None:
        """The weights before this step or edit, if it has changed them."""
        run, moment = self.run, self.moment
        if moment:
            changed = (moment.step.before.w != self.w).any()
            return moment.step.before.w if changed else None
        edit = run.last_edit
        if edit and edit.kind == "weights":
            return run.judges[run.applied - 1].segment.at(edit.step).w
        return None
