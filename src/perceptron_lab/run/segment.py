"""The time line between two edits. Any step is found by replaying from a checkpoint."""

from bisect import bisect_right, insort
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from time import perf_counter

import numpy as np

from perceptron_lab.analysis.facts import Facts
from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.edits import Edit, edited_setup
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import (
    AGE,
    DIVERGED,
    EACH_STEP,
    EACH_UPDATE,
    EPOCHS,
    MISTAKES,
    OPEN,
    PLACE,
    VERDICT,
    State,
    Tape,
)
from perceptron_lab.run.cost import pocket_batch, training_cost
from perceptron_lab.training.trainer import Trainer
from perceptron_lab.work import SLICE, Background

PER_DOUBLING = 16  # checkpoints for each doubling of the run's length
FEW_STEPS = 64  # these take no time to speak of, even interpreted
RECENT = 200  # other states that are kept, near where the user has been
PATIENCE = 0.2  # seconds of interpreting, after which compiling is worth its cost
SLOWDOWN = 150  # about how many times slower the loop is when it is interpreted
LONG_SHUFFLE = 150_000  # rows whose interpreted shuffle would hold up the screen


class Segment:
    """Keeps the states at its checkpoints for ever, and other recent states for a while.

    `stride` is how many steps can be taken between two pauses.
    """

    def __init__(self, setup: Setup, start: State, facts: Facts | None = None) -> None:
        self.setup, self.problem = setup, setup.problem
        self.facts = facts or Facts(self.problem, start.w)
        self.trainer = Trainer(self.problem)
        self.start = self.with_pocket(start, start.w[None]) if setup.settings.pocket else start
        self.origin = start.step - start.place  # where its first epoch began
        self.stopped: State | None = None  # where the loop reached a verdict
        self.last = start.step if not self.problem.m else None  # no step can follow this one

        self.states, self.steps = {start.step: self.start}, [start.step]
        self.recent: deque[int] = deque()
        self.compiler = Background(self.trainer.compile)
        self.interpreted = 0.0  # seconds
        self.stride = max(1, int(SLICE * 1e9 / (SLOWDOWN * training_cost(self.problem))))

    def next_checkpoint(self, step: int) -> int:
        """The first checkpoint after this step. They thin out, until each ends an epoch."""
        m = max(self.problem.m, 1)
        one_epoch = (
            PER_DOUBLING << 64
        )  # epochs are counted in whole numbers of tiny parts, to be exact
        done = (step - self.origin) * one_epoch // m
        gap = 1 << max(0, done.bit_length() - PER_DOUBLING.bit_length())
        checkpoint = (done // gap + 1) * gap
        return self.origin + (checkpoint * m + one_epoch - 1) // one_epoch

    def checkpoints(self, upto: int) -> list[State]:
        recent = set(self.recent)
        return [self.states[step] for step in self.steps if step <= upto and step not in recent]

    def nearest(self, step: int) -> State:
        return self.states[self.steps[bisect_right(self.steps, step) - 1]]

    def is_near(self, step: int) -> bool:
        """Whether it can be reached without a pause that anyone would notice."""
        return step - self.nearest(step).step <= 4 * self.stride

    def states_to(self, step: int) -> Iterator[State]:
        """States on the way to `step`, a few milliseconds apart, ending as near as can be."""
        state = self.nearest(step)
        yield state
        while state.step < step and state.step != self.last:
            left = step - state.step
            self.compile_if_slow()
            if self.should_wait_for_compiler(left):
                for _ in self.compiler.wait():
                    yield state
            # Closing in by halves leaves recent states that make stepping back cheap.
            state = self.advance(state, min(self.stride, max(left // 2, min(left, FEW_STEPS))))
            yield state

    def at(self, step: int) -> State:
        """The state at this step, or the last that there is. This does not pause."""
        state = self.nearest(step)
        while state.step < step and state.step != self.last:
            state = self.advance(state, step - state.step)
        return state

    def tapes(self, first: int, last: int) -> Iterator[tuple[State, Tape]]:
        """A line of tape for each of these steps, in pieces, each with the state before it."""
        state, lines = self.at(first - 1), max(1, 8192 // self.trainer.plan.line_length)
        while state.step < last:
            began, before = perf_counter(), state
            state, tape = self.trainer.advance(state, last - state.step, EACH_STEP, lines)
            self.interpreted += perf_counter() - began
            self.compile_if_slow()
            yield before, tape

    def compile_if_slow(self) -> None:
        """Start the compiler in the background, once interpreting has cost enough time."""
        if self.interpreted > PATIENCE and not self.trainer.is_compiled:
            self.compiler.peek()

    def should_wait_for_compiler(self, steps: int) -> bool:
        """Whether that is better than interpreting so many steps."""
        if self.trainer.is_compiled or self.compiler.results:  # it has run, or cannot
            return False
        is_long_shuffle = self.trainer.plan.shuffled and self.problem.m > LONG_SHUFFLE
        has_been_slow = self.interpreted > 1.5 * PATIENCE and steps > FEW_STEPS
        return is_long_shuffle or has_been_slow or steps > 200 * self.stride

    def advance(self, before: State, steps: int) -> State:
        """Take up to so many steps, stopping at the next checkpoint, and keep the state reached."""
        checkpoint, began = self.next_checkpoint(before.step), perf_counter()
        steps = min(steps, checkpoint - before.step)
        if self.setup.settings.pocket:
            lines = pocket_batch(self.problem)
            state, tape = self.trainer.advance(before, steps, EACH_UPDATE, lines)
            state = self.with_pocket(state, tape.weights) if len(tape) else state
        else:
            state, _ = self.trainer.advance(before, steps)
        self.adjust_stride(state.step - before.step, perf_counter() - began)

        if state.verdict != before.verdict:
            self.stopped = state
        if state.verdict == DIVERGED:
            self.last, state.counters[VERDICT] = state.step, OPEN
        self.keep(state, is_checkpoint=state.step == checkpoint or state is self.stopped)
        return state

    def adjust_stride(self, steps: int, seconds: float) -> None:
        """Keep the stride to what can be done between pauses."""
        if steps >= self.stride // 2 or seconds > 2 * SLICE:
            self.stride = max(1, int(min(steps * SLICE / max(seconds, 1e-6), 8 * self.stride)))
        if steps > 16 or seconds > SLICE / 8:
            self.interpreted += seconds

    def keep(self, state: State, is_checkpoint: bool) -> None:
        if state.step in self.states:
            return
        self.states[state.step] = state
        insort(self.steps, state.step)
        if not is_checkpoint:
            self.recent.append(state.step)
        if len(self.recent) > RECENT:
            oldest = self.recent.popleft()
            del self.states[oldest]
            self.steps.remove(oldest)

    def with_pocket(self, state: State, candidates: Floats) -> State:
        """The state, with the best of these weights in its pocket if they beat what is there."""
        errors = hypothesis.errors(self.problem, candidates, self.problem.X, self.problem.F)
        k = int(errors.argmin())
        if errors[k] < state.best_error:
            return replace(state, best=candidates[k].copy(), best_error=float(errors[k]))
        return state


def after_edit(segment: Segment, state: State, edit: Edit) -> Segment:
    """The segment that the edit begins."""
    setup, counters = edited_setup(segment.setup, edit), state.counters.copy()
    counters[AGE], counters[VERDICT] = 0, OPEN
    if edit.touches_data:  # a new epoch, and the pocket's old error means nothing
        counters[EPOCHS], counters[PLACE], counters[MISTAKES] = state.epoch, 0, 0
        state = replace(state, total=np.zeros_like(state.total), best_error=np.inf)
    elif edit.kind == "weights":  # the examples already passed were not tried on these weights
        counters[MISTAKES] = state.place
        state = replace(state, w=np.array(edit.values))
    earlier = np.append(state.w, state.memories)
    if counters[PLACE]:  # only a state at the end of an epoch can begin a cycle
        earlier = np.full_like(earlier, np.nan)
    same_facts = not edit.touches_data and not setup.settings.fixed_bias
    start = replace(state, counters=counters, earlier=earlier)
    return Segment(setup, start, segment.facts if same_facts else None)
