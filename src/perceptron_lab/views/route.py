"""The route that the weights have taken, and the way that they will go next."""

from time import perf_counter

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.state import EACH_UPDATE, State
from perceptron_lab.run.cost import step_cost
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment
from perceptron_lab.views.history import PATIENCE, checkpoints
from perceptron_lab.views.memo import remembered

MOST_UPDATES = 1000  # that are each remembered; after them, the route joins the checkpoints
MOST_WEIGHTS = 100_000  # remembered in all
MOST_WORK = 3e6  # in replaying them, as step_cost counts it
MOST_RECENT = 100  # steps just before the present, whose updates are replayed for each frame
RECENT_WORK = 2000  # in replaying those
LOOKING_WORK = 30_000  # in looking for the next update


class FirstUpdates:
    """The weights after each of a segment's first updates, which are the largest."""

    def __init__(self, start: State) -> None:
        self.state = start  # as far as they have been found
        self.weights = start.w[None]

    def extend(self, segment: Segment, now: State, deadline: float) -> bool:
        """Find them up to now, unless that is too far. Return whether there was time."""
        most = min(MOST_UPDATES, MOST_WEIGHTS // len(self.state.w))
        step = min(now.step, segment.start.step + int(MOST_WORK / step_cost(segment.problem)))
        if step == now.step == self.state.step + 1 and len(self.weights) <= most:  # no replay
            moved = now.w[None][: now.updates - self.state.updates]
            self.state = now
            self.weights = np.vstack([self.weights, moved])
        while self.state.step < step and len(self.weights) <= most:
            if perf_counter() > deadline:
                return False
            steps = min(step - self.state.step, max(segment.stride // 4, 1))
            state, tape = segment.trainer.advance(
                self.state, steps, EACH_UPDATE, min(most + 1, 256)
            )
            if state.step == self.state.step:
                break
            self.state = state
            self.weights = np.vstack([self.weights, tape.weights])
        return True


@remembered
def first_updates_of(segment: Segment) -> FirstUpdates:
    return FirstUpdates(segment.start)


def route(run: Run, can_wait: bool) -> tuple[Floats, bool]:
    """Return the weights so far, and whether there was time to find them all.

    The route has each of this segment's first and latest updates, and checkpoints for the rest.
    """
    segment, now = run.segment, run.state
    first = first_updates_of(segment)
    is_whole = first.extend(segment, now, np.inf if can_wait else perf_counter() + PATIENCE / 2)
    passed = checkpoints(run)
    parts = [state.w[None] for owner, state in passed if owner is not segment]
    parts.append(first.weights[: now.updates - segment.start.updates + 1])
    if first.state.step < now.step:
        replayed = int(min(MOST_RECENT, RECENT_WORK / step_cost(segment.problem)))
        recent = max(now.step - replayed, first.state.step)
        if not segment.is_near(recent):
            recent = now.step
        own = [state for owner, state in passed if owner is segment]
        parts += [state.w[None] for state in own if first.state.step < state.step <= recent]
        if recent < now.step:
            start = segment.at(recent)
            _, tape = segment.trainer.advance(start, now.step - recent, EACH_UPDATE, MOST_RECENT)
            parts += [start.w[None], tape.weights]
    return np.concatenate([*parts, now.w[None]]), is_whole


@remembered
def next_weights(segment: Segment) -> dict[int, Floats | None]:
    """Return the store of each next update's weights, by the number of updates before it."""
    return {}


def next_change(run: Run) -> Floats | None:
    """Return what the next update adds to the weights, if one comes soon."""
    segment, now = run.segment, run.state
    step = run.step(now.step + 1) if run.is_near(now.step + 1) else None
    if step and step.updated:
        return step.after.w - now.w
    known = next_weights(segment)
    if now.updates not in known:
        if len(known) > MOST_UPDATES:
            known.clear()
        two_epochs = 2 * segment.problem.m  # if these bring no update, none will come
        steps = min(two_epochs, max(int(LOOKING_WORK / step_cost(segment.problem)), 1))
        _, tape = segment.trainer.advance(now, steps, EACH_UPDATE, 1)
        if not len(tape) and steps < two_epochs:
            return None  # it may come into sight at a later step
        known[now.updates] = tape.weights[0].copy() if len(tape) else None
    after = known[now.updates]
    return None if after is None else after - now.w
