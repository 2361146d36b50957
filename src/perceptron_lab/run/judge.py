"""When a run has ended, and why.

The judge looks only at a segment's checkpoints, so its verdict does not depend on how it got there.
Of a rule that it does not know, it says only what it has observed.
"""

from dataclasses import replace
from math import log
from statistics import median

import numpy as np

from perceptron_lab.analysis.facts import is_small
from perceptron_lab.formulas.arithmetic import is_negligible
from perceptron_lab.rules.state import CLEAN, CYCLE, State
from perceptron_lab.run import advice, reasons
from perceptron_lab.run.best import best_seen
from perceptron_lab.run.cost import pocket_cost, training_cost
from perceptron_lab.run.goal import Ending, Goal
from perceptron_lab.run.segment import PER_DOUBLING, Segment
from perceptron_lab.text import count
from perceptron_lab.work import Work

BUDGET = 4e9  # of work, for a run that is not told how far to go
# Progress is the share of the error that is left after the run has doubled in length.
LEVELLED_OFF = 0.98  # where the least error is not known
SLOW = 0.9  # where it is; then the budget decides
FASTEST_GAIN = 2.8  # each further doubling may gain this many times as much as the last did
FEWEST_STEPS = 20_000  # before one layer of units may be said to have stalled
FAIR_STEPS, FEWEST_FAIR_EPOCHS, MOST_FAIR_EPOCHS = 100_000, 20, 1000  # a perceptron's fair try


class Judge:
    """Follows one segment, and sets `ending` at the first step where the run is over."""

    def __init__(self, segment: Segment) -> None:
        self.segment, self.problem, self.facts = segment, segment.problem, segment.facts
        self.learner = self.problem.learner
        self.seen = segment.start.step  # the last step that was considered
        self.ending: Ending | None = None
        self.gaps: list[float] = []  # the error above the least, at the checkpoints that end epochs
        self.budget = max(int(BUDGET / training_cost(self.problem)), self.problem.m)
        self.has_checked_separability = False
        self.goal = Goal(segment)

    def consider(self, state: State) -> Work[None]:
        """Decide whether the run has ended by this state, which must not skip a checkpoint."""
        segment, stopped = self.segment, self.segment.stopped
        ending = None
        if stopped and stopped.step <= state.step:
            ending = yield from self.verdict(stopped)
        elif state.step == segment.next_checkpoint(self.seen):
            over_budget = self.spent(state) >= self.budget
            if state.place == 0 or (over_budget and self.goal.kind == "no mistakes"):
                ending = yield from self.at_epoch_end(state)
            if not ending and over_budget:
                distance = yield from self.goal.distance(state)
                reason = yield from advice.over_budget(segment, state, distance)
                ending = Ending("limit", state.step, reason)
        if ending:
            self.ending = yield from self.with_best(ending)
        self.seen = state.step

    def at_epoch_end(self, state: State) -> Work[Ending | None]:
        if self.goal.kind == "no mistakes":
            return (yield from self.inseparable(state))
        now_and_then = len(self.gaps) % PER_DOUBLING == 0 and len(self.gaps) > 4 * PER_DOUBLING
        if ending := (yield from self.goal.reached(state, look_nearby=now_and_then)):
            return ending
        if self.goal.kind == "one pass":
            return Ending("limit", state.step, reasons.one_pass(self.segment, state))
        if self.goal.kind == "margin":
            return (yield from self.inseparable(state))
        least = yield from self.goal.least()
        error = yield from self.goal.error(state)
        self.gaps.append(error - least if error > least else error)
        if self.has_stalled(state):
            distance = yield from self.goal.distance(state)
            reason = yield from advice.stalled(self.segment, state, distance)
            return Ending("stalled", state.step, reason)
        return None

    def as_asked(self, state: State) -> Work[Ending]:
        """The ending of a run that was told how far to go, with what is known by then."""
        segment, stopped = self.segment, self.segment.stopped
        if not self.problem.m:
            return Ending("limit", state.step, "There are no rows left to learn from.")
        if stopped and state.step == segment.last:
            return (yield from self.verdict(stopped))
        if ending := (yield from self.goal.reached(state)):
            return ending
        said = [reasons.DONE, reasons.open_batch(segment, state)]
        hopeless = False
        needs_separable_data = self.goal.kind in ("no mistakes", "margin")
        if stopped and stopped.verdict == CYCLE and stopped.step <= state.step:
            hopeless = True
            said.append(reasons.cycle(segment, stopped))
        elif needs_separable_data and state.epochs_done and is_small(self.problem):
            found = yield from self.facts.separability.wait()
            hopeless = found.separable is False
            said.append(reasons.inseparable(found) if hopeless else "")
        elif self.goal.kind == "minimum" and state.step:
            distance = yield from self.goal.distance(state)
            said.append((yield from advice.unfinished(segment, state, distance)))
        ending = Ending("limit", state.step, " ".join(filter(None, said)))
        return (yield from self.with_best(ending)) if hopeless else ending

    def with_best(self, ending: Ending) -> Work[Ending]:
        """The ending, with the best weights seen if a perceptron has failed to converge."""
        failed = ending.status in ("cycle", "inseparable", "limit") and self.goal.kind != "one pass"
        if not (failed and self.learner.counts_mistakes):
            return ending
        best = yield from best_seen(self.segment, ending.step)
        return replace(ending, best=best)

    def spent(self, state: State) -> float:
        """Steps taken; or the pocket's passes over the data, as steps, if they cost more."""
        start, pocket = self.segment.start, self.segment.setup.settings.pocket
        each_update = pocket_cost(self.problem) / training_cost(self.problem) if pocket else 0
        return max(state.step - start.step, (state.updates - start.updates) * each_update)

    def verdict(self, state: State) -> Work[Ending]:
        """The ending for a state at which the loop itself stopped."""
        segment = self.segment
        if state.step == segment.last:
            return Ending("diverged", state.step, (yield from advice.diverged(segment)))
        if state.verdict == CLEAN:
            proven = self.goal.kind == "no mistakes" and self.problem.hyperparameters.margin >= 0
            wrong = 0 if proven else self.goal.wrong(state)
            if wrong:
                reason = f"Epoch {state.epoch:,} changed nothing, with {count(wrong, 'row')} wrong."
                return Ending("stalled", state.step, reason)
            return Ending("converged", state.step, reasons.clean_epoch(segment, state))
        if self.goal.kind != "no mistakes" and (ending := (yield from self.goal.reached(state))):
            return ending
        longest_step = self.problem.hyperparameters.alpha * self.problem.examples.largest_x.max()
        if self.goal.kind and is_negligible(longest_step / 10, abs(state.w).max()):
            return Ending("stalled", state.step, reasons.IMPERCEPTIBLE)
        return Ending("cycle", state.step, reasons.cycle(segment, state))

    def inseparable(self, state: State) -> Work[Ending | None]:
        """Once a perceptron has had a fair try, check whether it can converge at all."""
        m, given = self.problem.m, self.problem.hyperparameters
        epochs = min(max(FAIR_STEPS // m, FEWEST_FAIR_EPOCHS), MOST_FAIR_EPOCHS)
        fair = epochs * m * (10 if given.decay else 1)
        if self.has_checked_separability or self.spent(state) < min(fair, self.budget):
            return None
        found = yield from self.facts.separability.wait()
        self.has_checked_separability = True
        if found.separable is False:
            return Ending("inseparable", state.step, reasons.inseparable(found))
        if given.alpha < 0:
            return Ending("stalled", state.step, advice.NEGATIVE)
        return None

    def has_stalled(self, state: State) -> bool:
        """Whether the last doubling of the run did so little that the budget cannot suffice."""
        learner, is_network = self.learner, self.learner.layout.is_network
        if self.is_too_early(state):
            return False
        now, before = (
            median(self.gaps[-PER_DOUBLING:]),
            median(self.gaps[-2 * PER_DOUBLING : -PER_DOUBLING]),
        )
        if not now or not before:
            return True
        progress = now / before
        if not learner.is_bounded and not is_network and self.is_diverging(now, progress):
            return False
        if is_network or learner.is_surface or now < 0 or progress <= 0:
            return LEVELLED_OFF < progress < 2
        if progress >= 1:
            return True
        doublings = log(self.goal.near_enough() / now or 1e-300) / log(progress)  # still needed
        steps = state.step - self.segment.start.step
        return progress > SLOW and steps * (1 + doublings / FASTEST_GAIN) > self.budget

    def is_too_early(self, state: State) -> bool:
        """Whether to wait, since a network may yet leave a plateau, and a decay takes time."""
        given = self.problem.hyperparameters
        patience = self.budget // 3 if self.learner.layout.is_network else FEWEST_STEPS
        if given.decay:
            patience = max(patience, self.budget // 16)
        # After 8·c updates, α has fallen to a ninth.
        decay_to_come = state.updates < 8 * given.decay < self.budget / given.batch
        steps = state.step - self.segment.start.step
        return len(self.gaps) < 3 * PER_DOUBLING or steps < patience or decay_to_come

    def is_diverging(self, now: float, progress: float) -> bool:
        """Whether the error has leapt, or is rising at every checkpoint, however slowly."""
        lately = np.abs(self.gaps[-2 * PER_DOUBLING :])
        always_rises = all(np.diff(lately) > 1e-9 * lately[1:])
        has_risen = progress > 1.001 or (progress > 1 and now > self.gaps[0])
        return progress > 100 or (always_rises and has_risen)
