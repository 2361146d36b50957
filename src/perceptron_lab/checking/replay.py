"""Running a learner beside a printout, until the two part."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.checking.printout import Printout
from perceptron_lab.checking.schedules import Schedule, schedules
from perceptron_lab.diagnosis.loops import PlainFloats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules.state import DIVERGED, EACH_STEP
from perceptron_lab.run.cost import training_cost
from perceptron_lab.training.step_source import StepSource
from perceptron_lab.training.trainer import Trainer

WORTH_COMPILING = 2e7  # in the units of training_cost: about two seconds of interpreting
FIRST_STEPS = 8  # that are taken at once; most wrong causes have parted by then
MOST_TAPE_CELLS = 2_000_000
EXPLODED = 1e50  # past this, all that matters is that the weights have blown up
DRIFT = 1e-9  # of the largest weight, for each 1,000 lines: programs add in different orders
LEAST_DRIFT = 1e-15  # for weights that are all 0 on paper


class Snapshots(NamedTuple):
    """The weights after some steps."""

    steps: Ints
    weights: Floats  # a row for each step


class Replay:
    """The weights that a learner would print. `writer` gives the shape of its loop."""

    def __init__(self, setup: Setup, writer: type[StepSource] = StepSource) -> None:
        self.setup, self.start = setup, setup.start
        self.trainer = Trainer(setup.problem, writer)
        self.may_compile = not issubclass(writer, PlainFloats)  # it adds as Python and numpy do
        self.cost = training_cost(setup.problem)  # of one step
        self.work = 0.0  # done so far

    def pieces(self, last: int) -> Iterator[tuple[Snapshots, Flags]]:
        """Yield every step up to the last, and which were updates: a few at first, then more."""
        state, most = self.start, max(1, MOST_TAPE_CELLS // self.trainer.plan.line_length)
        while state.step < last and state.verdict != DIVERGED:
            done, left = state.step, last - state.step
            has_agreed_for_long = done * self.cost > WORTH_COMPILING / 10
            if self.may_compile and has_agreed_for_long and left * self.cost > WORTH_COMPILING:
                self.trainer.compile()
            steps = min(left, max(FIRST_STEPS, done), most)
            self.work += steps * self.cost
            state, tape = self.trainer.advance(state, steps, EACH_STEP, steps)
            yield Snapshots(done + 1 + np.arange(len(tape)), tape.weights), tape.updated

    def at_start(self) -> Snapshots:
        return Snapshots(np.zeros(1, np.int64), self.start.w[None])

    def diverged(self, steps: Ints) -> Snapshots:
        """Return infinite weights, for steps that the learner does not reach."""
        return Snapshots(steps, np.full((len(steps), len(self.start.w)), np.inf))

    def at_steps(self, wanted: Ints) -> Iterator[Snapshots]:
        """Yield the weights after each of these steps, which must be in order."""
        if len(wanted) and wanted[0] == 0:
            yield self.at_start()
            wanted = wanted[1:]
        for (steps, weights), _ in self.pieces(int(wanted.max(initial=0))):
            reached = int(np.searchsorted(wanted, steps[-1], "right")) if len(steps) else 0
            if reached:
                yield Snapshots(wanted[:reached], weights[wanted[:reached] - steps[0]])
                wanted = wanted[reached:]
        yield self.diverged(wanted)

    def at_updates(self, count: int) -> Iterator[Snapshots]:
        """Yield the weights after `count` updates or more, or until the learner stops updating."""
        longest_gap = 2 * self.setup.problem.m  # which has a whole epoch in it
        last_step = last_update = 0
        for (steps, weights), updated in self.pieces(longest_gap * count):
            yield Snapshots(steps[updated], weights[updated])
            last_step = int(steps.max(initial=last_step))
            last_update = int(steps[updated].max(initial=last_update))
            if last_step - last_update >= longest_gap:
                return
        yield self.diverged(np.full(count, last_step + 1))

    def lines(self, schedule: Schedule, count: int) -> Iterator[Snapshots]:
        """Yield the first `count` lines that it would print, and perhaps some more."""
        if schedule.has_start:
            yield self.at_start()
            count -= 1
        if schedule.steps is None:
            yield from self.at_updates(count)
        else:
            yield from self.at_steps(schedule.steps[:count])


class ReplayInOwnUnits(Replay):
    """A standardised learner, whose weights are printed in the data's own units."""

    def lines(self, schedule: Schedule, count: int) -> Iterator[Snapshots]:
        for steps, weights in super().lines(schedule, count):
            with np.errstate(invalid="ignore"):  # it may have diverged
                own = self.setup.unscaled(weights) if len(weights) else None
            yield Snapshots(steps, weights if own is None else own)


class Comparison(NamedTuple):
    """How far a printout agrees with a learner, if it was printed on this schedule."""

    printout: Printout
    schedule: Schedule
    same: int  # how many lines agree, from the first
    step: int  # of the first line that differs, or else of the last line
    expected: Floats  # the learner's weights there
    has_ended: bool = False  # the learner makes no update for that line

    @property
    def agrees(self) -> bool:
        return self.same == len(self.printout)


@np.errstate(invalid="ignore")
def same_lines(printout: Printout, first: int, ours: Floats, tolerance: Floats) -> Flags:
    """Say which of our lines agree with the printout's, from its line `first` on."""
    lines = np.arange(first, first + len(ours))
    theirs, largest = printout.weights[lines], np.abs(ours).max(axis=1)
    drift = DRIFT * largest * (1 + lines / 1000) + LEAST_DRIFT
    is_near = (np.abs(theirs - ours) <= tolerance[lines] + drift[:, None]).all(axis=1)
    both_exploded = (largest > EXPLODED) & ~(np.abs(theirs) <= EXPLODED).all(axis=1)
    return np.asarray((is_near & np.isfinite(largest)) | both_exploded)


def compare(
    replay: Replay, printout: Printout, schedule: Schedule, tolerance: Floats | None = None
) -> Comparison:
    """Compare line by line, up to the first that differs. The default tolerance is the usual."""
    tolerance = printout.tolerances.usual if tolerance is None else tolerance
    shown = replay.setup.problem.shown_weights
    if len(shown) < printout.weights.shape[1]:  # a slip has left the bias without its input
        shown = list(range(len(replay.start.w)))
    done = last_step = 0
    last_weights = replay.start.w[shown]
    for steps, weights in replay.lines(schedule, len(printout)):
        ours = weights[: len(printout) - done, shown]
        if not len(ours):
            continue
        same = same_lines(printout, done, ours, tolerance)
        if not same.all():
            k = int(same.argmin())
            return Comparison(printout, schedule, done + k, int(steps[k]), ours[k])
        done += len(ours)
        last_step, last_weights = int(steps[len(ours) - 1]), ours[-1]
        if done == len(printout):
            return Comparison(printout, schedule, done, last_step, last_weights)
    return Comparison(printout, schedule, done, last_step + 1, last_weights, has_ended=True)


def comparisons(replay: Replay, printouts: list[Printout]) -> Iterator[Comparison]:
    """Compare each printout on each schedule, and stop after one that agrees."""
    for printout in printouts:
        for schedule in schedules(printout, replay.setup.problem):
            comparison = compare(replay, printout, schedule)
            yield comparison
            if comparison.agrees:
                return
