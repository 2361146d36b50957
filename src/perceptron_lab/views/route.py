"""The route that the weights have taken, and the way that they will go next."""

from time import perf_counter

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.state import EACH_UPDATE, State
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment, step_cost
from perceptron_lab.views.history import PATIENCE, checkpoints
from perceptron_lab.views.memo import remembered

MOST_UPDATES = 1000  # that are each remembered; after them, the route joins the checkpoints
MOST_WEIGHTS = 100_000  # remembered in all
MOST_WORK = 3e6  # in replaying them, as step_cost counts it


class Opening:
    """The weights after each of a segment's first updates, which are the largest."""

    def __init__(self, start: State) -> None:
        self.state, self.weights = start, start.w[None]

    def extend(self, segment: Segment, now: State, deadline: float) -> bool:
        """Up to now, if it is not too far. Returns whether there was time."""
        most = min(MOST_UPDATES, MOST_WEIGHTS // len(self.state.w))
        step = min(now.step, segment.start.step + int(MOST_WORK / step_cost(segment.problem)))
        if step == now.step == self.state.step + 1 and len(self.weights) <= most:  # no replay
            moved = now.w[None][: now.updates - self.state.updates]
            self.state, self.weights = now, np.vstack([self.weights, moved])
        while self.state.step < step and len(self.weights) <= most:
            if perf_counter() > deadline:
                return False
            steps = min(step - self.state.step, max(segment.stride // 4, 1))
            state, tape = segment.trainer.advance(
                self.state, steps, EACH_UPDATE, min(most + 1, 256)
            )
            if state.step == self.state.step:
                break
            self.state, self.weights = state, np.vstack([self.weights, tape.weights])
        return True


@remembered
def opening_of(segment: Segment) -> Opening:
    return Opening(segment.start)


def route(run: Run, can_wait: bool) -> tuple[Floats, bool]:
    """The weights so far, and whether there was time to find them all."""
    segment, now = run.segment, run.state
    opening = opening_of(segment)
    whole = opening.extend(segment, now, np.inf if can_wait else perf_counter() + PATIENCE / 2)
    passed = checkpoints(run)
    parts = [state.w[None] for of, state in passed if of is not segment]
    parts.append(opening.weights[: now.updates - segment.start.updates + 1])
    if (known := opening.state.step) < now.step:
        recent = max(now.step - int(min(100, 2000 / step_cost(segment.problem))), known)
        recent = recent if segment.is_near(recent) else now.step
        parts += [s.w[None] for of, s in passed if of is segment and known < s.step <= recent]
        if recent < now.step:
            start = segment.at(recent)
            _, tape = segment.trainer.advance(start, now.step - recent, EACH_UPDATE, 100)
            parts += [start.w[None], tape.weights]
    return np.concatenate([*parts, now.w[None]]), whole


@remembered
def next_weights(segment: Segment) -> dict[int, Floats | None]:
    """By the number of updates so far. It is the same for every step of a batch."""
    return {}


def next_change(run: Run) -> Floats | None:
    """What the next update adds to the weights, if one comes soon."""
    segment, now = run.segment, run.state
    if run.is_near(now.step + 1) and (step := run.step(now.step + 1)) and step.updated:
        return step.after.w - now.w
    if now.updates not in (known := next_weights(segment)):
        if len(known) > MOST_UPDATES:
            known.clear()
        steps = min(2 * segment.problem.m, max(int(30_000 / step_cost(segment.problem)), 1))
        _, tape = segment.trainer.advance(now, steps, EACH_UPDATE, 1)
        if not len(tape) and steps < 2 * segment.problem.m:
            return None  # it may come into sight at a later step
        known[now.updates] = tape.weights[0].copy() if len(tape) else None
    after = known[now.updates]
    return None if after is None else after - now.w
