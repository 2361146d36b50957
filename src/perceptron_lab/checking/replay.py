"""Running a learner beside a printout, until the two part."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.checking.printout import Printout
from perceptron_lab.diagnosis.loops import PlainFloats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import DIVERGED, EACH_STEP, State
from perceptron_lab.rules.step_source import StepSource
from perceptron_lab.rules.trainer import Trainer
from perceptron_lab.run.segment import training_cost

MOST_STEPS = 10**9  # that a printout's own numbering is believed to span
WORTH_COMPILING = 2e7  # in the units of training_cost: about two seconds of interpreting
TAPE_CELLS = 2_000_000
EXPLODED = 1e50  # past this, all that matters is that the weights have blown up
DRIFT = 1e-9  # of the largest weight: programs add in different orders


class Schedule(NamedTuple):
    """When the lines were printed."""

    words: str
    has_start: bool
    steps: Ints | None  # after which step each line but the start was; None for each update


def schedules(printout: Printout, problem: Problem) -> list[Schedule]:
    """All that may be, the likeliest first."""
    m, batch, lines = problem.m, problem.hyperparameters.batch, np.arange(len(printout))
    every: dict[str, Ints | None] = {"each step": lines + 1, "each update": None}
    if 1 < batch < m:
        batches = -(-m // batch)
        every["each batch"] = lines // batches * m + np.minimum((lines % batches + 1) * batch, m)
    if m > 1:
        every["each epoch"] = (lines + 1) * m
    if batch > 1:  # few programs print in the middle of a batch
        every["each step"] = every.pop("each step")
    found = list(numbered(printout, m, by_epoch=batch >= m))
    found += [Schedule(k, start, steps) for k, steps in every.items() for start in (False, True)]
    if counts_epochs(printout):
        found.sort(key=lambda schedule: "epoch" not in schedule.words)
    return found


def counts_epochs(printout: Printout) -> bool:
    """Whether each line says that it is of another epoch."""
    if printout.counters is None or not any(w in printout.counted for w in ("epoch", "pass")):
        return False
    return not (np.diff(printout.counters) <= 0).any()


def numbered(printout: Printout, m: int, by_epoch: bool) -> Iterator[Schedule]:
    """For lines that skip, as in “epoch 100”, “epoch 200”. Their count may begin at 0 or at 1."""
    if printout.counters is None:
        return
    has_start = bool(np.isnan(printout.counters[0]))
    counters = printout.counters[has_start:]
    if not len(counters) or not np.isfinite(counters).all() or (counters % 1).any():
        return
    gaps = np.diff(counters)
    if counters[0] < 0 or (gaps <= 0).any() or (counters[0] <= 1 and (gaps == 1).all()):
        return
    units = [("epoch", m), ("step", 1)] if by_epoch else [("step", 1), ("epoch", m)]
    for noun, size in units:
        for first in (1, 0) if counters[0] == 0 else (0, 1):
            if counters[-1] * size <= MOST_STEPS:
                steps = (counters.astype(np.int64) + first) * size
                yield Schedule(f"each {noun} that is numbered", has_start, steps)


class Replay:
    """The weights that a learner would print."""

    def __init__(self, setup: Setup, writer: type[StepSource] = StepSource) -> None:
        self.setup, self.trainer = setup, Trainer(setup.problem, writer)
        self.start = State.first(np.array(setup.settings.weights), len(setup.learner.memories))
        self.may_compile = not issubclass(writer, PlainFloats)  # it adds as Python and numpy do
        self.cost = training_cost(setup.problem)
        self.work = 0.0  # done so far

    def tapes(self, last: int) -> Iterator[tuple[Ints, Floats, Flags]]:
        """Steps, the weights after them, and which were updates: a few at first, then more."""
        state, most = self.start, max(1, TAPE_CELLS // self.trainer.plan.line_length)
        while state.step < last and state.verdict != DIVERGED:
            steps = min(last - state.step, max(8, state.step), most)
            self.work += steps * self.cost
            is_long = state.step * self.cost > WORTH_COMPILING / 10
            if self.may_compile and is_long and (last - state.step) * self.cost > WORTH_COMPILING:
                self.trainer.compile()
            before, (state, tape) = state, self.trainer.advance(state, steps, EACH_STEP, steps)
            yield before.step + 1 + np.arange(len(tape)), tape.weights, tape.updated

    def at_steps(self, wanted: Ints) -> Iterator[tuple[Ints, Floats]]:
        done = 0
        if len(wanted) and wanted[0] == 0:
            yield wanted[: (done := 1)], self.start.w[None]
        for steps, weights, _ in self.tapes(int(wanted.max(initial=0))):
            if len(steps) and (reached := int(np.searchsorted(wanted, steps[-1], "right"))) > done:
                yield wanted[done:reached], weights[wanted[done:reached] - steps[0]]
                done = reached
        yield wanted[done:], np.full((len(wanted) - done, len(self.start.w)), np.inf)  # diverged

    def at_updates(self, lines: int) -> Iterator[tuple[Ints, Floats]]:
        """It ends early if the learner stops updating."""
        m, latest, step = self.setup.problem.m, 0, 0
        for steps, weights, updated in self.tapes(2 * m * lines):
            yield steps[updated], weights[updated]
            step, latest = steps.max(initial=step), steps[updated].max(initial=latest)
            if step - latest >= 2 * m:
                return
        yield np.full(lines, step + 1), np.full((lines, len(self.start.w)), np.inf)  # diverged

    def lines(self, schedule: Schedule, count: int) -> Iterator[tuple[Ints, Floats]]:
        if schedule.has_start:
            yield np.zeros(1, np.int64), self.start.w[None]
        count -= schedule.has_start
        if schedule.steps is None:
            yield from self.at_updates(count)
        else:
            yield from self.at_steps(schedule.steps[:count])


class Comparison(NamedTuple):
    schedule: Schedule
    same: int  # how many lines agree, from the first
    step: int  # of the first line that differs, or else of the last line
    expected: Floats  # our weights there
    has_ended: bool = False  # our learner makes no update for that line


@np.errstate(invalid="ignore")
def same_lines(printout: Printout, first: int, ours: Floats, slack: Floats) -> Flags:
    theirs, slack = printout.weights[first:][: len(ours)], slack[first:][: len(ours)]
    largest = np.abs(ours).max(axis=1, keepdims=True)
    drift = DRIFT * largest * (1 + (first + np.arange(len(ours)))[:, None] / 1000) + 1e-15
    near = (np.abs(theirs - ours) <= slack + drift).all(axis=1) & np.isfinite(largest[:, 0])
    both_exploded = (largest[:, 0] > EXPLODED) & ~(np.abs(theirs) <= EXPLODED).all(axis=1)
    return np.asarray(near | both_exploded)


def compare(replay: Replay, printout: Printout, schedule: Schedule, slack: Floats) -> Comparison:
    shown, done = replay.setup.problem.shown_weights, 0
    if len(shown) < printout.weights.shape[1]:  # a slip has left the bias without its input
        shown = list(range(len(replay.start.w)))
    step, latest = 0, replay.start.w[shown]
    for steps, weights in replay.lines(schedule, len(printout)):
        ours = weights[: len(printout) - done, shown]
        if not len(ours):
            continue
        same = same_lines(printout, done, ours, slack)
        if not same.all():
            k = int(same.argmin())
            return Comparison(schedule, done + k, int(steps[k]), ours[k])
        done, step, latest = done + len(ours), int(steps[len(ours) - 1]), ours[-1]
        if done == len(printout):
            return Comparison(schedule, done, step, latest)
    return Comparison(schedule, done, step + 1, latest, has_ended=True)
